import type { JsonObject } from '../../../base/json/value.ts'
import { quote } from '../../../base/text.ts'
import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import { FIELD, NOTICE, REVISION } from '../rules.ts'
import { allOf, anyObject, chosen, fits, integer, limited, object, oneOf, since, string } from '../shapes.ts'
import { inside, type Place, report, type Shape } from '../walk.ts'
import { inputRequests } from './client-features.ts'
import { implementation, META } from './common.ts'
import { type Method, methodIn, task } from './methods.ts'

/** What every result has, whatever it answers. */
export const anyResult: Shape = since(
  MODERN,
  object({ resultType: string }, { _meta: object({}, { 'io.modelcontextprotocol/serverInfo': implementation }) }),
  object({}, META),
)

const cacheHints = object({
  ttlMs: limited(integer, 'an integer of 0 or more', (value: number) => value >= 0),
  cacheScope: oneOf('public', 'private'),
})

const createdTask = object({ task })

const inputRequired = object({}, { inputRequests, requestState: string })

function asksForInput(result: JsonObject): boolean {
  return 'inputRequests' in result || 'requestState' in result
}

function completeResult(name: string, method: Method, result: JsonObject, place: Place): Shape | undefined {
  if (!method.cacheable) return method.result
  if (name !== 'resources/read' || 'ttlMs' in result || 'cacheScope' in result) return allOf(method.result, cacheHints)
  const predicate = 'and `cacheScope` are missing. The specification requires them, though its own example omits them.'
  report(inside(place, 'ttlMs'), FIELD.missing, predicate, {
    severity: 'info',
    fix: 'Add both, such as "ttlMs": 0 and "cacheScope": "private".',
  })
  return method.result
}

function inputRequiredResult(name: string, method: Method, result: JsonObject, place: Place): Shape | undefined {
  if (!method.mayNeedInput) {
    const predicate = `is "input_required", but ${quote(name)} cannot ask for input, so the client gets no answer.`
    report(place, REVISION.resultType, predicate, { severity: 'error', fix: 'Answer with a "complete" result.' })
    return undefined
  }
  if (!asksForInput(result)) {
    const predicate = 'is "input_required", but the result asks for nothing, so the client can only repeat its request.'
    report(place, REVISION.resultType, predicate, { fix: 'Add `inputRequests` or `requestState`.' })
  }
  return inputRequired
}

function modernBody(name: string, method: Method, result: JsonObject, place: Place): Shape | undefined {
  const { resultType } = result
  const atType = inside(place, 'resultType')
  if (resultType === 'input_required') return inputRequiredResult(name, method, result, atType)
  if (resultType === 'task' && method.asTask) {
    report(atType, NOTICE.scope, 'is "task", which an extension defines, so the rest of the result was not checked.')
    return undefined
  }
  if (typeof resultType === 'string' && resultType !== 'complete') {
    const harm = 'so a client rejects it unless one of its extensions does'
    report(
      atType,
      REVISION.resultType,
      `is ${quote(resultType)}, which MCP ${place.revision} does not define, ${harm}.`,
    )
    if (method.mayNeedInput) return undefined
  }
  if (resultType !== 'complete' && method.mayNeedInput && asksForInput(result)) return inputRequired
  return completeResult(name, method, result, place)
}

function legacyBody(method: Method, result: JsonObject, place: Place): Shape | undefined {
  const mayBeTask = method.asTask && place.revision === LATEST_LEGACY && 'task' in result
  return mayBeTask && !fits(method.result ?? anyObject, result, place) ? createdTask : method.result
}

/** The result of a request, or nothing in a revision that lacks the request. */
export function resultOf(name: string): Shape {
  return (revision) => {
    const method = methodIn(name, revision)
    if (method?.role !== 'request') return undefined
    const isModern = revision >= MODERN
    if (isModern && method.isInput) return method.result
    const body = chosen((result, place) =>
      isModern ? modernBody(name, method, result, place) : legacyBody(method, result, place),
    )
    return allOf(anyResult, body)
  }
}
