import type { Scalar } from 'yaml'
import { fromBase64 } from '../../base/bytes.ts'
import { parseBoundedJson } from '../../base/json/bounded.ts'
import { describeType } from '../../base/json/value.ts'
import type { ParseFailure } from '../../base/parse/document.ts'
import { readYaml, type YamlReading } from '../../base/parse/yaml.ts'
import type { ScalarPlace, ScalarReading } from '../../base/parse/yaml-values.ts'
import { quote } from '../../base/text.ts'
import { goInteger } from './go-numbers.ts'

// Higress reads YAML with Go's yaml.v3 and then turns it into JSON. This file holds where that departs from YAML 1.2.

const STANDARD_TAG = 'tag:yaml.org,2002:'
const QUOTE_IT = 'Put it in quotes.'
const MAX_NUMBER_LENGTH = 4096

const WORDS = new Map<string, unknown>([
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
  ...['true', 'True', 'TRUE'].map((word) => [word, true] as const),
  ...['false', 'False', 'FALSE'].map((word) => [word, false] as const),
])

const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/
const CLOCK = String.raw`(?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:[.,]\d+)?`
const TIMESTAMP = new RegExp(String.raw`^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]${CLOCK}(?:Z|[-+]\d\d:\d\d)| +${CLOCK})?$`)
const UNPRINTABLE = /[\x7f-\x84\x86-\x9f\ufffe\uffff]/

function isTimestamp(text: string): boolean {
  const [year, month, day] = TIMESTAMP.exec(text)?.slice(1).map(Number) ?? []
  if (year === undefined || !month || !day) return false
  return month <= 12 && new Date(Date.UTC(year, month - 1, day)).getUTCDate() === day
}

function plainValue(text: string): unknown {
  if (WORDS.has(text)) return WORDS.get(text)
  if (NOT_FINITE.test(text)) return Number.NaN
  if (!/^[-+.\d]/.test(text) || text.length > MAX_NUMBER_LENGTH) return text
  const digits = text.startsWith('.') ? text.replace(/(?<=\d)_(?=\d)/g, '') : text.replaceAll('_', '')
  const number = goInteger(digits) ?? (DECIMAL.test(digits) ? Number(digits) : Number.NaN)
  return Number.isFinite(number) ? number : text
}

const TAG_TESTS = new Map<string, (value: unknown, text: string) => boolean>([
  ['null', (value) => value === null],
  ['bool', (value) => typeof value === 'boolean'],
  ['int', (_, text) => goInteger(text.replaceAll('_', '')) !== undefined],
  ['float', (value) => typeof value === 'number'],
  ['timestamp', (_, text) => isTimestamp(text)],
])

function resolve({ source, tag, type }: Scalar.Parsed): ScalarReading {
  if (!tag || tag === '!') return { value: type === 'PLAIN' ? plainValue(source) : source }
  const name = tag.startsWith(STANDARD_TAG) ? tag.slice(STANDARD_TAG.length) : ''
  const misfit = { value: source, flaw: { message: `A value does not fit its tag !!${name}.`, fix: 'Remove the tag.' } }
  if (name === 'binary') {
    const bytes = fromBase64(source)
    return bytes ? { value: new TextDecoder().decode(bytes) } : misfit
  }
  const fits = TAG_TESTS.get(name)
  if (!fits) return { value: source }
  const value = plainValue(source)
  return fits(value, source) ? { value } : misfit
}

/** Go turns a date into a time, and writes that into the JSON. */
function asTime(date: string): string {
  return date.length > 10 ? date : `${date.replace(/\b\d\b/g, '0$&')}T00:00:00Z`
}

function meaningOf(scalar: Scalar.Parsed, written: string, { isKey }: ScalarPlace): ScalarReading {
  const reading = resolve(scalar)
  const { source, type, tag } = scalar
  const isDate = type === 'PLAIN' && !tag && isTimestamp(source)
  if (!isKey) {
    if (isDate) return { value: asTime(source) }
    // The package adds a line break to a block that the file ends in without one.
    if (type?.startsWith('BLOCK') && /\S/.test(written.slice(-1))) return { value: source.replace(/\n$/, '') }
    if (!Number.isNaN(reading.value)) return reading
    return { value: source, flaw: { message: `${source} is a number that JSON cannot hold.`, fix: QUOTE_IT } }
  }
  if (typeof reading.value === 'string' && !isDate) return reading
  const message = `The key ${quote(source, 40)} is read as ${isDate ? 'a date' : describeType(reading.value)}, not as text.`
  return { value: source, flaw: { message, fix: QUOTE_IT } }
}

/** Spellings that YAML 1.2 allows and yaml.v3 does not. */
function spellingFlaw(scalar: Scalar.Parsed, written: string, { inFlow }: ScalarPlace): ScalarReading['flaw'] {
  if (UNPRINTABLE.test(written)) return { message: 'A value holds a control character.', fix: 'Remove it.' }
  if (/^[|>][-+]?(?![-+\d])[^\n]*\n[ \r\n]*\t/.test(written)) {
    return { message: "Go's YAML reader takes no tab at the start of a block's first line.", fix: 'Use spaces.' }
  }
  if (scalar.type === 'PLAIN' && inFlow && /^:|\?/.test(written)) {
    const char = written.includes('?') ? '"?"' : 'a leading ":"'
    return { message: `Inside { } or [ ], Go's YAML reader takes ${char} only in quotes.`, fix: QUOTE_IT }
  }
  if (scalar.type !== 'QUOTE_DOUBLE' || !written.includes('\\')) return undefined
  if (!/\\(?:\/|(?:u|U0000)[dD][89a-fA-F])/.test(written.replaceAll('\\\\', ''))) return undefined
  const message = "Go's YAML reader knows neither the escape \\/ nor surrogate escapes such as \\ud83d."
  return { message, fix: 'Write the character itself.' }
}

export function readGoYaml(text: string): YamlReading | ParseFailure {
  let isJson: boolean | undefined
  return readYaml(text, (scalar, place) => {
    const written = text.slice(scalar.range[0], scalar.range[1])
    const reading = meaningOf(scalar, written, place)
    const flaw = spellingFlaw(scalar, written, place)
    if (!flaw || reading.flaw) return reading
    // Higress also takes JSON as it is, without the YAML step.
    isJson ??= parseBoundedJson(text).ok
    return isJson ? reading : { ...reading, flaw }
  })
}
