import type { AST } from '@eslint-community/regexpp'
import { type JsonObject, stringsOf } from '../base/json/value.ts'
import { wordsOf } from '../model/tool-verbs.ts'
import { buildFromPattern, fitsPattern, type StepBudget } from './pattern.ts'
import { parsePattern } from './pattern-syntax.ts'

const MAX_STRING_LENGTH = 10_000
const MAX_VARIANTS = 1000
const MAX_MISSES = 8

type Sample = (variant: number) => string

const suffix = (variant: number): string => (variant === 0 ? '' : String(variant))
const instant: Sample = (variant) => new Date(Date.UTC(2025, 0, 15 + variant, 12)).toISOString().replace('.000', '')
const date: Sample = (variant) => instant(variant).slice(0, 10)
const word: Sample = (variant) => `example${suffix(variant)}`
const url: Sample = (variant) => `https://example.com/${suffix(variant)}`
const host: Sample = (variant) => (variant === 0 ? 'example.com' : `host${variant}.example.com`)
const email: Sample = (variant) => `user${suffix(variant)}@example.com`
const ipv4: Sample = (variant) => `192.0.2.${(variant % 254) + 1}`
const uuid: Sample = (variant) => `00000000-0000-4000-8000-${String(variant).padStart(12, '0')}`
const evmAddress: Sample = (variant) => `0x${String(variant + 1).padStart(40, '0')}`

/** Hosts and addresses are those reserved for documentation (RFC 2606, 5737 and 3849). */
const BY_FORMAT = new Map<unknown, Sample>(
  Object.entries({
    'date-time': instant,
    date,
    time: (variant) => new Date(Date.UTC(2025, 0, 15, 12, variant)).toISOString().slice(11).replace('.000', ''),
    duration: (variant) => `P${variant + 1}D`,
    email,
    'idn-email': email,
    hostname: host,
    'idn-hostname': host,
    ipv4,
    ipv6: (variant) => `2001:db8::${variant + 1}`,
    uri: url,
    url,
    iri: url,
    'uri-reference': url,
    'iri-reference': url,
    'uri-template': url,
    uuid,
    'json-pointer': (variant) => `/${word(variant)}`,
    'relative-json-pointer': String,
    byte: (variant) => btoa(word(variant)),
    base64: (variant) => btoa(word(variant)),
  } satisfies Record<string, Sample>),
)

/** Samples by the last word of a property's name, for servers that check more than their schema says. */
const BY_NAME = new Map<unknown, Sample>(
  Object.entries({
    url,
    uri: url,
    link: url,
    website: url,
    host,
    hostname: host,
    domain: host,
    email,
    ip: ipv4,
    uuid,
    date,
    wallet: evmAddress,
  }),
)

export function numbersAt(parts: JsonObject[], keyword: string): number[] {
  return parts.map((part) => part[keyword]).filter((value) => typeof value === 'number')
}

export function largest(parts: JsonObject[], keyword: string, floor: number): number {
  return numbersAt(parts, keyword).reduce((a, b) => Math.max(a, b), floor)
}

function smallest(parts: JsonObject[], keyword: string): number {
  return numbersAt(parts, keyword).reduce((a, b) => Math.min(a, b), Infinity)
}

/** Multiples of the step, from the one nearest to 1 outwards. The caller drops those that do not fit. */
export function* sampleNumbers(parts: JsonObject[], integer: boolean): Generator<number> {
  const low = largest(parts, 'exclusiveMinimum', largest(parts, 'minimum', -Infinity))
  const high = Math.min(smallest(parts, 'maximum'), smallest(parts, 'exclusiveMaximum'))
  const multiples = numbersAt(parts, 'multipleOf').filter((step) => step > 0)
  const coarsest = multiples.reduce((a, b) => Math.max(a, b), 0)
  const step = coarsest === 0 || (integer && Number.isInteger(1 / coarsest)) ? 1 : coarsest
  const nearest = Math.ceil(Math.min(Math.max(1, low), high) / step)
  for (let distance = 0; distance < MAX_VARIANTS; distance++) {
    // Adding zero turns -0 into 0.
    const pair = [(nearest + distance) * step + 0, (nearest - distance - 1) * step + 0]
    const inside = pair.filter((value) => value >= low && value <= high && Number.isFinite(value))
    if (inside.length === 0 && distance > 1) break
    yield* inside
  }
  if (integer || coarsest > 0 || !Number.isFinite(high - low)) return
  for (let share = 2; share < 50; share++) yield low + (high - low) / share
}

function plainString(sample: Sample, variant: number, min: number, max: number): string {
  const text = sample(variant)
  // Padding goes where it leaves the reserved host as it is.
  if (text.length <= max) return sample === email || sample === host ? text.padStart(min, 'a') : text.padEnd(min, 'x')
  return (variant + 10).toString(36).padEnd(min, '_').slice(0, max)
}

function* patternCandidates(
  patterns: AST.Pattern[],
  variant: number,
  min: number,
  budget: StepBudget,
): Generator<string> {
  // A real-looking value passes more of a server's own checks than "1111-11-11" does.
  for (const sample of [date, instant, url, email, host, uuid, evmAddress]) yield sample(variant)
  const pieces: string[] = []
  for (const pattern of patterns) {
    const shortest = buildFromPattern(pattern, variant, 0, budget)
    const grown = buildFromPattern(pattern, variant, Math.max(min, 1) - shortest.length, budget)
    yield* [grown, shortest, grown.padEnd(min, 'x'), grown.padStart(min, 'x')]
    pieces.push(grown)
  }
  // A prefix and a suffix come as two patterns.
  yield* [pieces.join(''), pieces.toReversed().join('')]
}

/** Strings for a property of this name, the most natural first. */
export function* sampleStrings(parts: JsonObject[], name: string, budget: StepBudget): Generator<string> {
  const min = Math.min(largest(parts, 'minLength', 0), MAX_STRING_LENGTH)
  const max = Math.max(smallest(parts, 'maxLength'), 0)
  const lastWord = wordsOf(name.slice(-40)).at(-1)?.replace(/s$/, '')
  const sample = parts.map(({ format }) => BY_FORMAT.get(format)).find(Boolean) ?? BY_NAME.get(lastWord) ?? word
  const sources = stringsOf(parts.map(({ pattern }) => pattern)).slice(0, 4)
  budget.steps -= sources.join('').length
  const patterns = sources.map(parsePattern).filter((pattern) => pattern !== undefined)
  const fits = (text: string): boolean =>
    text.length >= min && text.length <= max && patterns.every((pattern) => fitsPattern(pattern, text, budget))
  const examples = parts
    .flatMap((part) => stringsOf(part.examples).slice(0, 4))
    .filter((text) => text.length <= 200 && !text.includes('://'))
  // The server's own example is our best hope for a pattern that we cannot read.
  if (patterns.length < sources.length) yield* examples
  for (let variant = 0, misses = 0; variant < MAX_VARIANTS && misses < MAX_MISSES && budget.steps > 0; variant++) {
    budget.steps -= min
    let text: string | undefined = plainString(sample, variant, min, max)
    if (patterns.length > 0 && !fits(text)) text = [...patternCandidates(patterns, variant, min, budget)].find(fits)
    if (text === undefined) misses++
    else yield text
  }
  yield* examples.filter(fits)
  yield plainString(sample, 0, min, max)
}
