import { fromBase64 } from '../base/bytes.ts'
import { parseBoundedJson } from '../base/json/bounded.ts'
import { dig, isObject, type JsonObject } from '../base/json/value.ts'

const MAX_WRAPPER_DEPTH = 3
const MAX_KEYS = 20

/** The JSON object in a text: all of it, after a prefix such as "Payment required: ", or in base64. */
export function objectIn(text: string): JsonObject | undefined {
  const trimmed = text.trim()
  // Base64 of a text that starts with a brace starts with "e".
  const plain = /^e[\w+/=-]*$/.test(trimmed) ? new TextDecoder().decode(fromBase64(trimmed)) : trimmed
  const [start, end] = [plain.indexOf('{'), plain.lastIndexOf('}')]
  const parsed = start === -1 ? undefined : parseBoundedJson(plain.slice(start, end + 1))
  return parsed?.ok && isObject(parsed.value) ? parsed.value : undefined
}

/** The two fields by which the specification has clients recognise a payment request. */
export function isCompletePaymentRequired(value: unknown): value is JsonObject {
  return isObject(value) && 'x402Version' in value && 'accepts' in value
}

/** A payment request, perhaps a broken one: it has the version, or options with x402's field names. */
export function isPaymentRequired(value: unknown): value is JsonObject {
  if (!isObject(value)) return false
  return (
    'x402Version' in value || ['payTo', 'maxAmountRequired'].some((key) => dig(value, 'accepts', 0, key) !== undefined)
  )
}

function* objectsIn(value: unknown, depth = 0): Generator<JsonObject> {
  const object = typeof value === 'string' ? objectIn(value) : value
  if (!isObject(object)) return
  yield object
  if (depth === MAX_WRAPPER_DEPTH) return
  for (const key of Object.keys(object).slice(0, MAX_KEYS)) yield* objectsIn(object[key], depth + 1)
}

/** The payment request in a value, under any wrappers and encodings. A list is a catalogue, and is not searched. */
export function findPaymentRequired(value: unknown): JsonObject | undefined {
  let broken: JsonObject | undefined
  for (const object of objectsIn(value)) {
    if (isCompletePaymentRequired(object)) return object
    if (!broken && isPaymentRequired(object)) broken = object
  }
  return broken
}

/** Whether a result's data, not its prose, gives the URL of an API and says that it takes x402. */
export function pointsToPaidApi(data: unknown): boolean {
  let [hasUrl, hasEndpoint, declaresX402, mentionsX402] = [false, false, false, false]
  for (const object of objectsIn(data, 1)) {
    for (const [key, value] of Object.entries(object)) {
      const text = typeof value === 'string' ? value : ''
      const isUrl = /^(?:(?:GET|POST) )?https?:\/\/\S+$/.test(text)
      hasUrl ||= isUrl && /url|uri|endpoint|api|resource|x402/i.test(key) && !/doc|spec|home/i.test(key)
      hasEndpoint ||= isUrl && /endpoint|api/i.test(key) && !/doc/i.test(key)
      declaresX402 ||= /x402/i.test(key)
        ? Boolean(value)
        : /protocol|pay|method|auth/i.test(key) && /^x402\b/i.test(text)
      mentionsX402 ||= /message|note|error|instruction|hint|endpoint|api/i.test(key) && /x402/i.test(text)
    }
  }
  return (hasUrl && declaresX402) || (hasEndpoint && mentionsX402)
}
