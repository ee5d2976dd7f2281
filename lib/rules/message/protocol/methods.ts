import { LATEST_LEGACY, MODERN, type Revision } from '../../../model/revisions.ts'
import type { Shape } from '../../../model/shape/shapes.ts'
import * as s from '../../../model/shape/shapes.ts'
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
    params: s.object({}, { cursor: s.string }),
    result: s.object({ [key]: s.arrayOf(item) }, { nextCursor: s.string }),
    cacheable: true,
  }
}

export const task: Shape = s.object(
  {
    taskId: s.string,
    status: s.oneOf('working', 'input_required', 'completed', 'failed', 'cancelled'),
    createdAt: s.string,
    lastUpdatedAt: s.string,
    ttl: s.either(s.integer, s.nothing),
  },
  { statusMessage: s.string, pollInterval: s.integer },
)

const promptArgument = s.object({ name: s.string }, { title: s.string, description: s.string, required: s.boolean })
const prompt = s.object({ name: s.string }, { ...DISPLAY, arguments: s.arrayOf(promptArgument) })
const byUri = s.object({ uri })
const byTaskId = s.object({ taskId: s.string })

const MAX_COMPLETIONS = 100
const completions = s.since(
  MODERN,
  s.arrayOf(s.string, MAX_COMPLETIONS),
  s.also(s.strings, s.advisory(s.arrayOf(s.anything, MAX_COMPLETIONS))),
)

const subscription = s.object({
  notifications: s.object(
    {},
    {
      toolsListChanged: s.boolean,
      promptsListChanged: s.boolean,
      resourcesListChanged: s.boolean,
      resourceSubscriptions: s.strings,
    },
  ),
})

const REQUESTS: Record<string, Omit<Method, 'role'>> = {
  initialize: {
    ...LEGACY,
    params: s.object({ protocolVersion: s.string, capabilities: clientCapabilities, clientInfo: implementation }),
    result: s.object(
      { protocolVersion: s.string, capabilities: serverCapabilities, serverInfo: implementation },
      { instructions: s.string },
    ),
  },
  ping: LEGACY,
  'server/discover': {
    first: MODERN,
    result: s.object({ supportedVersions: s.strings, capabilities: serverCapabilities }, { instructions: s.string }),
    cacheable: true,
  },
  'subscriptions/listen': {
    first: MODERN,
    params: subscription,
    result: s.object({ _meta: s.object({ 'io.modelcontextprotocol/subscriptionId': identifier }) }),
  },
  'tools/list': list('tools', tool),
  'tools/call': {
    params: s.object({ name: s.string }, { arguments: s.anyObject }),
    result: s.object({ content: s.arrayOf(contentBlock) }, TOOL_OUTCOME),
    asTask: true,
    mayNeedInput: true,
  },
  'prompts/list': list('prompts', prompt),
  'prompts/get': {
    params: s.object({ name: s.string }, { arguments: s.mapOf(s.string) }),
    result: s.object({ messages: s.arrayOf(s.object({ role, content: contentBlock })) }, { description: s.string }),
    mayNeedInput: true,
  },
  'resources/list': list('resources', resource),
  'resources/templates/list': list('resourceTemplates', resourceTemplate),
  'resources/read': {
    params: byUri,
    result: s.object({ contents: s.arrayOf(resourceContents) }),
    cacheable: true,
    mayNeedInput: true,
  },
  'resources/subscribe': { ...LEGACY, params: byUri },
  'resources/unsubscribe': { ...LEGACY, params: byUri },
  'completion/complete': {
    params: s.object(
      {
        ref: s.tagged('type', {
          'ref/prompt': s.object({ name: s.string }, { title: s.string }),
          'ref/resource': s.object({ uri: uriTemplate }),
        }),
        argument: s.object({ name: s.string, value: s.string }),
      },
      { context: s.object({}, { arguments: s.mapOf(s.string) }) },
    ),
    result: s.object({ completion: s.object({ values: completions }, { total: s.integer, hasMore: s.boolean }) }),
  },
  'logging/setLevel': { ...LEGACY, params: s.object({ level: logLevel }) },
  'sampling/createMessage': {
    params: samplingParams,
    result: s.object(...SAMPLING_RESULT),
    asTask: true,
    isInput: true,
  },
  'elicitation/create': {
    first: '2025-06-18',
    params: elicitParams,
    result: s.object(...ELICIT_RESULT),
    asTask: true,
    isInput: true,
  },
  'roots/list': { result: s.object(...ROOTS_RESULT), isInput: true },
  'tasks/get': { ...NOVEMBER, params: byTaskId, result: task },
  'tasks/result': { ...NOVEMBER, params: byTaskId },
  'tasks/cancel': { ...NOVEMBER, params: byTaskId, result: task },
  'tasks/list': { ...NOVEMBER, ...list('tasks', task) },
}

const NOTIFICATIONS: Record<string, Omit<Method, 'role'>> = {
  'notifications/initialized': LEGACY,
  'notifications/cancelled': {
    needsParams: true,
    params: s.object(
      { requestId: (revision) => (revision === LATEST_LEGACY ? undefined : identifier) },
      { requestId: identifier, reason: s.string },
    ),
  },
  'notifications/progress': {
    params: s.object({ progressToken: identifier, progress: s.number }, { total: s.number, message: s.string }),
  },
  'notifications/message': { params: s.object({ level: logLevel, data: s.anything }, { logger: s.string }) },
  'notifications/tools/list_changed': {},
  'notifications/prompts/list_changed': {},
  'notifications/resources/list_changed': {},
  'notifications/resources/updated': { params: byUri },
  'notifications/roots/list_changed': LEGACY,
  'notifications/tasks/status': { ...NOVEMBER, params: task },
  'notifications/elicitation/complete': { ...NOVEMBER, params: s.object({ elicitationId: s.string }) },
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
