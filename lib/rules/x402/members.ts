import type { Path } from '../../base/json/path.ts'
import { describeType, isObject, type JsonObject, objectOf } from '../../base/json/value.ts'
import { plural, quote } from '../../base/text.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { isAbsent, type X402Version } from './fields.ts'
import { PAYMENT, SOURCES } from './sources.ts'

// The optional members of a payment request, as the reference client's `PaymentRequiredSchema` reads them.

const MAX_DESCRIPTION = 500
const MAX_LABEL = 32
const MAX_TAGS = 5
const MAX_ICON_URL = 2048

export const MEMBER_RULES = defineRules(PAYMENT, {
  refused: {
    code: 'PAY-013',
    title: "The reference client's schema refuses an optional member",
    source: SOURCES.core,
    fix: 'Correct the member, or leave it out.',
  },
  longDescription: {
    code: 'PAY-027',
    severity: 'warning',
    title: `The description is longer than ${MAX_DESCRIPTION} characters`,
    source: 'https://github.com/x402-foundation/x402/issues/2785',
    fix: `Keep it within ${MAX_DESCRIPTION} characters. The tool's own description may be longer.`,
  },
})

/** What is wrong with a value, as words that follow "is". */
type Fault = (value: unknown) => string | undefined

const text: Fault = (value) => (typeof value === 'string' ? undefined : `${describeType(value)}, not a string`)
const object: Fault = (value) => (isObject(value) ? undefined : `${describeType(value)}, not an object`)

function nullable(fault: Fault): Fault {
  return (value) => (isAbsent(value) ? undefined : fault(value))
}

const label: Fault = (value) => {
  if (typeof value !== 'string') return text(value)
  const fits = value.length <= MAX_LABEL && /^[ -~]+$/.test(value)
  return fits ? undefined : `${quote(value)}, not 1 to ${MAX_LABEL} printable ASCII characters`
}

const tags: Fault = (value) => {
  if (!Array.isArray(value)) return `${describeType(value)}, not an array`
  if (value.length > MAX_TAGS) return `a list of ${plural(value.length, 'tag')}, past the limit of ${MAX_TAGS}`
  const fault = value.map(label).find(Boolean)
  return fault && `a list in which a tag is ${fault}`
}

const iconUrl: Fault = (value) =>
  typeof value === 'string' && value.length > MAX_ICON_URL
    ? `longer than ${plural(MAX_ICON_URL, 'character')}`
    : text(value)

type Members = Record<string, Fault>

const REQUEST: Record<X402Version, Members> = {
  1: { error: text },
  2: { error: nullable(text), extensions: nullable(object) },
}

const OPTION: Record<X402Version, Members> = {
  1: { mimeType: text, outputSchema: nullable(object), extra: nullable(object) },
  2: { extra: nullable(object) },
}

const RESOURCE: Members = {
  description: nullable(text),
  mimeType: nullable(text),
  serviceName: nullable(label),
  tags: nullable(tags),
  iconUrl: nullable(iconUrl),
}

function* checkMembers(holder: JsonObject, members: Members, path: Path): Generator<Problem> {
  for (const [key, faultOf] of Object.entries(members)) {
    const fault = holder[key] === undefined ? undefined : faultOf(holder[key])
    if (!fault) continue
    const message = `${key} is ${fault}. The reference client's schema refuses that, so an MCP client sees no payment request.`
    yield { rule: MEMBER_RULES.refused, path: [...path, key], message }
  }
}

function* checkDescription({ description }: JsonObject, path: Path): Generator<Problem> {
  // A character takes at most two code units, so this much of the text decides.
  const start = typeof description === 'string' ? description.slice(0, 2 * MAX_DESCRIPTION + 1) : ''
  if ([...start].length <= MAX_DESCRIPTION) return
  const message = `description is longer than ${MAX_DESCRIPTION} characters. A payment repeats it, and Coinbase's facilitator then refuses the payment.`
  yield { rule: MEMBER_RULES.longDescription, path: [...path, 'description'], message }
}

export function* checkRequestMembers(paymentRequired: JsonObject, version: X402Version): Generator<Problem> {
  yield* checkMembers(paymentRequired, REQUEST[version], [])
  if (version === 1) return
  const resource = objectOf(paymentRequired.resource)
  yield* checkMembers(resource, RESOURCE, ['resource'])
  yield* checkDescription(resource, ['resource'])
}

export function* checkOptionMembers(option: JsonObject, version: X402Version): Generator<Problem> {
  yield* checkMembers(option, OPTION[version], [])
  if (version === 1) yield* checkDescription(option, [])
}
