import { dig, type JsonObject } from '../../../base/json/value.ts'
import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import type { Problem } from '../../../model/rule.ts'
import * as s from '../../../model/shape/shapes.ts'
import { type Cursor, inside, type Shape, visit } from '../../../model/shape/walk.ts'
import { REVISION } from '../rules.ts'
import { problemAtCursor } from '../wording.ts'
import { clientCapabilities } from './capabilities.ts'
import { urlRequest } from './client-features.ts'
import { legacyRequest, taskRequest } from './params.ts'

const URL_ELICITATION_REQUIRED = -32042

const MODERN_ERRORS = new Map<number, Shape>([
  [-32020, s.anyObject],
  [-32021, s.object({ data: s.object({ requiredCapabilities: clientCapabilities }) })],
  [-32022, s.object({ data: s.object({ supported: s.strings, requested: s.string }) })],
])

const RETIRED_CODES = new Map([
  [-32002, 'Use -32602 for a resource that does not exist.'],
  [URL_ELICITATION_REQUIRED, 'Ask for a URL elicitation in an "input_required" result.'],
])

const urlElicitationRequired = s.object({
  data: s.object({ elicitations: s.arrayOf(s.allOf(urlRequest, legacyRequest, taskRequest)) }),
})

function novemberError({ code, data }: JsonObject): Shape | undefined {
  // Payment schemes use this code too, so it alone does not prove that an elicitation was meant.
  if (code !== URL_ELICITATION_REQUIRED || dig(data, 'x402Version') !== undefined) return undefined
  return dig(data, 'elicitations') === undefined ? s.advisory(urlElicitationRequired) : urlElicitationRequired
}

function* modernError(error: JsonObject, cursor: Cursor): Iterable<Problem> {
  const { code } = error
  if (typeof code !== 'number' || !Number.isInteger(code)) return
  const fix = RETIRED_CODES.get(code)
  if (fix || (code <= -32020 && code >= -32099 && !MODERN_ERRORS.has(code))) {
    const status = fix ? 'has retired' : 'reserves for its own future use'
    const predicate = `is ${code}, which MCP ${cursor.revision} ${status}, so a client may misread it.`
    yield problemAtCursor(inside(cursor, 'code'), REVISION.errorCode, predicate, { fix })
  }
  yield* visit(MODERN_ERRORS.get(code), error, cursor)
}

/** The shape that MCP's own error codes give an `error`, beyond JSON-RPC. */
export const protocolError: Shape = s.since(
  MODERN,
  s.inspected(modernError),
  s.onlyIn(LATEST_LEGACY, s.chosen(novemberError)),
)
