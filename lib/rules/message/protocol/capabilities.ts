import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import type { Fields, Shape } from '../../../model/shape/shapes.ts'
import * as s from '../../../model/shape/shapes.ts'

/** A capability whose parts are each declared by an object. */
function features(...names: string[]): Shape {
  return s.object({}, Object.fromEntries(names.map((name) => [name, s.anyObject])))
}

function tasks(requests: Fields): Shape {
  return s.onlyIn(
    LATEST_LEGACY,
    s.object({}, { list: s.anyObject, cancel: s.anyObject, requests: s.object({}, requests) }),
  )
}

const changingList = s.object({}, { listChanged: s.boolean })

const OPEN_ENDED = { experimental: s.mapOf(s.anyObject), extensions: s.since(MODERN, s.mapOf(s.anyObject)) }

export const clientCapabilities: Shape = s.object(
  {},
  {
    ...OPEN_ENDED,
    roots: s.since(MODERN, s.anyObject, changingList),
    sampling: s.since(LATEST_LEGACY, features('context', 'tools'), s.anyObject),
    elicitation: s.since(LATEST_LEGACY, features('form', 'url'), s.anyObject),
    tasks: tasks({ sampling: features('createMessage'), elicitation: features('create') }),
  },
)

export const serverCapabilities: Shape = s.object(
  {},
  {
    ...OPEN_ENDED,
    logging: s.anyObject,
    completions: s.anyObject,
    tools: changingList,
    prompts: changingList,
    resources: s.object({}, { listChanged: s.boolean, subscribe: s.boolean }),
    tasks: tasks({ tools: features('call') }),
  },
)
