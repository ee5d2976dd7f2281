import { sha256Hex } from '../../../base/bytes.ts'
import { groupBy } from '../../../base/collections.ts'
import { type Path, toLocation } from '../../../base/json/path.ts'
import { dig, isObject, type JsonObject } from '../../../base/json/value.ts'
import { stablePart } from '../../../compare/metadata.ts'
import { addressOf, amountOf, offersOf } from '../../../compare/payment-required.ts'
import { canonical } from '../../../compare/values.ts'
import { offersByTool, type Report } from '../../../model/report.ts'
import { WHOLE_ENDPOINT } from '../../../rules/x402/judge.ts'
import type { Baseline, Monitor } from '../../records.ts'
import { type ChangeSubject, LISTS, listedItems } from '../coverage.ts'
import { subjectKey } from '../fields.ts'
import { splitNumbers } from './numbers.ts'
import type { MovingField } from './records.ts'
import { isMinted, isPrice, quietNumbers, wordingOf } from './values.ts'

const SERVER: ChangeSubject = { subjectType: 'server', subject: 'server' }
/** The lists of a schema, and of an OAuth setup, whose order means nothing. */
const isSet = (key: string): boolean =>
  /^(?:required|enum|type|anyOf|oneOf|allOf|arguments|versions|scopes\w*)$/.test(key)

/** A text with nothing in place of each quiet number, and the last one reported in place of a quiet price. */
function steadyText(value: string | number, location: string, fields: MovingField[]): unknown {
  const text = splitNumbers(String(value))
  const wording = wordingOf(text)
  // A text behind a `$ref` is not where its change's path says, so a text with words is known by them too.
  const own = fields.filter(
    ({ latest }) => latest && (latest.path === location || (!isPrice(latest) && /\s/.test(String(value)))),
  )
  const numbers = own.flatMap(quietNumbers).filter(({ places }) => wording in places)
  for (const { places, reported = '' } of numbers) text.numbers[places[wording] as number] = reported
  return numbers.length > 0 ? text : value
}

function steady(value: unknown, fields: MovingField[] | undefined, path: Path = []): unknown {
  if (!fields) return value
  const location = toLocation(path)
  if (fields.some((field) => isMinted(field) && field.latest?.path === location)) return null
  if (typeof value === 'string' || typeof value === 'number') return steadyText(value, location, fields)
  if (Array.isArray(value)) return value.map((item, index) => steady(item, fields, [...path, index]))
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, steady(item, fields, [...path, key])]))
}

/**
 * The identity of a baseline's snapshot, as a SHA-256 in hexadecimal. It leaves out what is no change: the order of a
 * list, nonces, latency, findings, quiet numbers, minted values, a quiet price's moves within its 10%, and resources
 * that are not watched. Each version of a server that alternates keeps an identity of its own.
 */
export function snapshotIdentity(
  { report, movement }: Pick<Baseline, 'movement'> & { report: Report },
  { watchResources }: Pick<Monitor, 'watchResources'>,
): Promise<string> {
  const bySubject = groupBy(Object.values(movement?.fields ?? {}), ({ latest }) => (latest ? subjectKey(latest) : ''))
  const fieldsOf = (subject: ChangeSubject): MovingField[] | undefined => bySubject.get(subjectKey(subject))
  const lines: string[] = []
  const add = (label: unknown, value: unknown): unknown => lines.push(canonical([label, value], isSet))

  const { serverName, serverVersion, serverDescription, instructions, capabilities, protocolVersion } = report.entries
  const { transport, versions } = report.protocol
  const server = { serverName, serverVersion, serverDescription, instructions, capabilities, protocolVersion }
  add('server', steady({ ...server, protocol: { transport, versions }, auth: report.auth }, fieldsOf(SERVER)))

  for (const subjectType of Object.keys(LISTS) as (keyof typeof LISTS)[]) {
    const { list, name } = LISTS[subjectType]
    for (const item of subjectType === 'resource' && !watchResources ? [] : listedItems(report, list)) {
      const own = steady(item, fieldsOf({ subjectType, subject: String(item[name]) })) as JsonObject
      const { inputSchema, outputSchema, arguments: parameters, size: _, ...rest } = own
      add(subjectType, { inputSchema, outputSchema, arguments: parameters, rest: stablePart(rest) })
    }
  }

  for (const [tool, payment] of offersByTool(report)) {
    const fields = fieldsOf(tool === WHOLE_ENDPOINT ? SERVER : { subjectType: 'tool', subject: tool })
    add(['paid', tool], dig(payment, 'x402Version'))
    for (const offer of offersOf({ ...payment })) {
      const { path, terms: extra, maxTimeoutSeconds } = offer
      const terms = { amount: amountOf(offer).trim(), payTo: addressOf(offer.payTo), maxTimeoutSeconds, extra }
      add([tool, path], steady(terms, fields, path))
    }
  }
  return sha256Hex(lines.sort().join('\n'))
}
