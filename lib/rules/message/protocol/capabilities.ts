import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import {
  anyObject,
  boolean,
  type Fields,
  mapOf,
  object,
  onlyIn,
  type Shape,
  since,
} from '../../../model/shape/shapes.ts'

/** A capability whose parts are each declared by an object. */
function features(...names: string[]): Shape {
  return object({}, Object.fromEntries(names.map((name) => [name, anyObject])))
}

function tasks(requests: Fields): Shape {
  return onlyIn(LATEST_LEGACY, object({}, { list: anyObject, cancel: anyObject, requests: object({}, requests) }))
}

const changingList = object({}, { listChanged: boolean })

const OPEN_ENDED = { experimental: mapOf(anyObject), extensions: since(MODERN, mapOf(anyObject)) }

export const clientCapabilities: Shape = object(
  {},
  {
    ...OPEN_ENDED,
    roots: since(MODERN, anyObject, changingList),
    sampling: since(LATEST_LEGACY, features('context', 'tools'), anyObject),
    elicitation: since(LATEST_LEGACY, features('form', 'url'), anyObject),
    tasks: tasks({ sampling: features('createMessage'), elicitation: features('create') }),
  },
)

export const serverCapabilities: Shape = object(
  {},
  {
    ...OPEN_ENDED,
    logging: anyObject,
    completions: anyObject,
    tools: changingList,
    prompts: changingList,
    resources: object({}, { listChanged: boolean, subscribe: boolean }),
    tasks: tasks({ tools: features('call') }),
  },
)
