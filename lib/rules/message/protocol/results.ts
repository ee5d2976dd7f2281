import type { JsonObject } from '../../../base/json/value.ts'
import { quote } from '../../../base/text.ts'
import { LATEST_LEGACY, MODERN, type Revision } from '../../../model/revisions.ts'
import type { Problem } from '../../../model/rule.ts'
import * as s from '../../../model/shape/shapes.ts'
import { type Cursor, inside, type Shape, visit } from '../../../model/shape/walk.ts'
import { FIELD, NOTICE, REVISION } from '../rules.ts'
import { problemAtCursor, problemsOf } from '../wording.ts'
import { inputRequests } from './client-features.ts'
import { implementation, META } from './common.ts'
import { type Method, methodIn, task } from './methods.ts'

/** The fields of every result, whatever it answers. */
export const anyResult: Shape = s.since(
  MODERN,
  s.object({ resultType: s.string }, { _meta: s.object({}, { 'io.modelcontextprotocol/serverInfo': implementation }) }),
  s.object({}, META),
)

const cacheHints = s.object({
  ttlMs: s.limited(s.integer, 'an integer of 0 or more', (value: number) => value >= 0),
  cacheScope: s.oneOf('public', 'private'),
})

const createdTask = s.object({ task })

const inputRequired = s.object({}, { inputRequests, requestState: s.string })

function asksForInput(result: JsonObject): boolean {
  return 'inputRequests' in result || 'requestState' in result
}

function* checkComplete(name: string, method: Method, result: JsonObject, cursor: Cursor): Iterable<Problem> {
  const isExcused = name === 'resources/read' && !('ttlMs' in result || 'cacheScope' in result)
  if (isExcused) {
    const predicate =
      'and `cacheScope` are missing. The specification requires them, though its own example omits them.'
    const fix = 'Add both, such as "ttlMs": 0 and "cacheScope": "private".'
    yield problemAtCursor(inside(cursor, 'ttlMs'), FIELD.missing, predicate, { severity: 'info', fix })
  }
  yield* visit(method.cacheable && !isExcused ? s.allOf(method.result, cacheHints) : method.result, result, cursor)
}

function* checkModern(name: string, method: Method, result: JsonObject, cursor: Cursor): Iterable<Problem> {
  const { resultType } = result
  const atType = inside(cursor, 'resultType')
  if (resultType === 'input_required' && !method.mayNeedInput) {
    const predicate = `is "input_required", but ${quote(name)} cannot ask for input, so the client gets no answer.`
    const fix = 'Answer with a "complete" result.'
    yield problemAtCursor(atType, REVISION.resultType, predicate, { severity: 'error', fix })
  } else if (resultType === 'input_required' && !asksForInput(result)) {
    const predicate = 'is "input_required", but the result asks for nothing, so the client can only repeat its request.'
    yield problemAtCursor(atType, REVISION.resultType, predicate, { fix: 'Add `inputRequests` or `requestState`.' })
    yield* visit(inputRequired, result, cursor)
  } else if (resultType === 'task' && method.asTask) {
    const predicate = 'is "task", which an extension defines, so the rest of the result was not checked.'
    yield problemAtCursor(atType, NOTICE.scope, predicate)
  } else if (typeof resultType === 'string' && resultType !== 'complete' && resultType !== 'input_required') {
    const predicate = `is ${quote(resultType)}, which MCP ${cursor.revision} does not define, so a client rejects it unless one of its extensions does.`
    yield problemAtCursor(atType, REVISION.resultType, predicate)
    if (!method.mayNeedInput) yield* checkComplete(name, method, result, cursor)
  } else if (resultType !== 'complete' && method.mayNeedInput && asksForInput(result)) {
    yield* visit(inputRequired, result, cursor)
  } else yield* checkComplete(name, method, result, cursor)
}

function checkLegacy(method: Method, result: JsonObject, cursor: Cursor): Iterable<Problem> {
  const mayBeTask = method.asTask && cursor.revision === LATEST_LEGACY && 'task' in result
  const isTask = mayBeTask && !s.fits(method.result ?? s.anyObject, result, cursor)
  return visit(isTask ? createdTask : method.result, result, cursor)
}

/** The result of a request, or nothing in a revision that lacks the request. */
export function resultShapeOf(name: string): Shape {
  return (revision) => {
    const method = methodIn(name, revision)
    if (method?.role !== 'request') return undefined
    const isModern = revision >= MODERN
    if (isModern && method.isInput) return method.result
    const body = s.inspected((result, cursor) =>
      isModern ? checkModern(name, method, result, cursor) : checkLegacy(method, result, cursor),
    )
    return s.allOf(anyResult, body)
  }
}

/** Holds a result against the shape that the revision gives it. Paths start at the result. An unknown method has none. */
export function checkResult(method: string, result: unknown, revision: Revision): Problem[] {
  return problemsOf(resultShapeOf(method), result, { revision })
}
