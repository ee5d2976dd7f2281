import { LATEST_LEGACY, MODERN, type Revision } from '../../../model/revisions.ts'
import {
  advisory,
  also,
  anyObject,
  anything,
  boolean,
  either,
  integer,
  listOf,
  mapOf,
  nothing,
  number,
  object,
  oneOf,
  type Shape,
  since,
  string,
  strings,
  tagged,
} from '../../../model/shape/shapes.ts'
import { identifier } from '../ids.ts'
import { clientCapabilities, serverCapabilities } from './capabilities.ts'
import { ELICIT_RESULT, elicitParams, ROOTS_RESULT, SAMPLING_RESULT, samplingParams } from './client-features.ts'
import {
  contentBlock,
  DISPLAY,
  implementation,
  logLevel,
  resource,
  resourceContents,
  resourceTemplate,
  role,
  TOOL_OUTCOME,
  tool,
  uri,
  uriTemplate,
} from './common.ts'

/** A method's own fields. Those that methods share, such as `_meta`, follow from the flags. */
export interface Method {
  role: 'request' | 'notification'
  params?: Shape
  /** `params` is required even where none of its fields is. */
  needsParams?: boolean
  result?: Shape
  /** The first and the last revision that define it. */
  first?: Revision
  last?: Revision
  /** In 2025-11-25 it can be run as a task. */
  asTask?: boolean
  /** From 2026-07-28 its result says how long it may be cached. */
  cacheable?: boolean
  /** From 2026-07-28 it can be answered by asking for more input. */
  mayNeedInput?: boolean
  /** From 2026-07-28 it is that question, and no message of its own. */
  isInput?: boolean
}

const LEGACY = { last: LATEST_LEGACY } as const
const NOVEMBER = { first: LATEST_LEGACY, last: LATEST_LEGACY } as const

function list(key: string, item: Shape): Omit<Method, 'role'> {
  return {
    params: object({}, { cursor: string }),
    result: object({ [key]: listOf(item) }, { nextCursor: string }),
    cacheable: true,
  }
}

export const task: Shape = object(
  {
    taskId: string,
    status: oneOf('working', 'input_required', 'completed', 'failed', 'cancelled'),
    createdAt: string,
    lastUpdatedAt: string,
    ttl: either(integer, nothing),
  },
  { statusMessage: string, pollInterval: integer },
)

const promptArgument = object({ name: string }, { title: string, description: string, required: boolean })
const prompt = object({ name: string }, { ...DISPLAY, arguments: listOf(promptArgument) })
const byUri = object({ uri })
const byTaskId = object({ taskId: string })

const MAX_COMPLETIONS = 100
const completions = since(
  MODERN,
  listOf(string, MAX_COMPLETIONS),
  also(strings, advisory(listOf(anything, MAX_COMPLETIONS))),
)

const subscription = object({
  notifications: object(
    {},
    {
      toolsListChanged: boolean,
      promptsListChanged: boolean,
      resourcesListChanged: boolean,
      resourceSubscriptions: strings,
    },
  ),
})

const REQUESTS: Record<string, Omit<Method, 'role'>> = {
  initialize: {
    ...LEGACY,
    params: object({ protocolVersion: string, capabilities: clientCapabilities, clientInfo: implementation }),
    result: object(
      { protocolVersion: string, capabilities: serverCapabilities, serverInfo: implementation },
      { instructions: string },
    ),
  },
  ping: LEGACY,
  'server/discover': {
    first: MODERN,
    result: object({ supportedVersions: strings, capabilities: serverCapabilities }, { instructions: string }),
    cacheable: true,
  },
  'subscriptions/listen': {
    first: MODERN,
    params: subscription,
    result: object({ _meta: object({ 'io.modelcontextprotocol/subscriptionId': identifier }) }),
  },
  'tools/list': list('tools', tool),
  'tools/call': {
    params: object({ name: string }, { arguments: anyObject }),
    result: object({ content: listOf(contentBlock) }, TOOL_OUTCOME),
    asTask: true,
    mayNeedInput: true,
  },
  'prompts/list': list('prompts', prompt),
  'prompts/get': {
    params: object({ name: string }, { arguments: mapOf(string) }),
    result: object({ messages: listOf(object({ role, content: contentBlock })) }, { description: string }),
    mayNeedInput: true,
  },
  'resources/list': list('resources', resource),
  'resources/templates/list': list('resourceTemplates', resourceTemplate),
  'resources/read': {
    params: byUri,
    result: object({ contents: listOf(resourceContents) }),
    cacheable: true,
    mayNeedInput: true,
  },
  'resources/subscribe': { ...LEGACY, params: byUri },
  'resources/unsubscribe': { ...LEGACY, params: byUri },
  'completion/complete': {
    params: object(
      {
        ref: tagged('type', {
          'ref/prompt': object({ name: string }, { title: string }),
          'ref/resource': object({ uri: uriTemplate }),
        }),
        argument: object({ name: string, value: string }),
      },
      { context: object({}, { arguments: mapOf(string) }) },
    ),
    result: object({ completion: object({ values: completions }, { total: integer, hasMore: boolean }) }),
  },
  'logging/setLevel': { ...LEGACY, params: object({ level: logLevel }) },
  'sampling/createMessage': { params: samplingParams, result: object(...SAMPLING_RESULT), asTask: true, isInput: true },
  'elicitation/create': {
    first: '2025-06-18',
    params: elicitParams,
    result: object(...ELICIT_RESULT),
    asTask: true,
    isInput: true,
  },
  'roots/list': { result: object(...ROOTS_RESULT), isInput: true },
  'tasks/get': { ...NOVEMBER, params: byTaskId, result: task },
  'tasks/result': { ...NOVEMBER, params: byTaskId },
  'tasks/cancel': { ...NOVEMBER, params: byTaskId, result: task },
  'tasks/list': { ...NOVEMBER, ...list('tasks', task) },
}

const NOTIFICATIONS: Record<string, Omit<Method, 'role'>> = {
  'notifications/initialized': LEGACY,
  'notifications/cancelled': {
    needsParams: true,
    params: object(
      { requestId: (revision) => (revision === LATEST_LEGACY ? undefined : identifier) },
      { requestId: identifier, reason: string },
    ),
  },
  'notifications/progress': {
    params: object({ progressToken: identifier, progress: number }, { total: number, message: string }),
  },
  'notifications/message': { params: object({ level: logLevel, data: anything }, { logger: string }) },
  'notifications/tools/list_changed': {},
  'notifications/prompts/list_changed': {},
  'notifications/resources/list_changed': {},
  'notifications/resources/updated': { params: byUri },
  'notifications/roots/list_changed': LEGACY,
  'notifications/tasks/status': { ...NOVEMBER, params: task },
  'notifications/elicitation/complete': { ...NOVEMBER, params: object({ elicitationId: string }) },
  'notifications/subscriptions/acknowledged': { first: MODERN, params: subscription },
}

export const METHODS: ReadonlyMap<string, Method> = new Map([
  ...Object.entries(REQUESTS).map(([name, method]): [string, Method] => [name, { ...method, role: 'request' }]),
  ...Object.entries(NOTIFICATIONS).map(([name, method]): [string, Method] => [
    name,
    { ...method, role: 'notification' },
  ]),
])

export function methodIn(name: string, revision: string): Method | undefined {
  const method = METHODS.get(name)
  return method && (method.first ?? revision) <= revision && revision <= (method.last ?? revision) ? method : undefined
}
