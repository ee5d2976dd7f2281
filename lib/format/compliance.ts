import { MASK } from '../base/mask.ts'
import { clip, listSome, plural, quote, visible } from '../base/text.ts'
import type { Compliance, ProbeResult } from '../model/compliance.ts'
import { STDIN } from '../model/exchange.ts'
import type { Verdict } from '../model/finding.ts'
import { briefSection } from './brief.ts'
import { findingsAsMarkdown, findingsAsText } from './findings.ts'
import type { JunitSuite } from './junit.ts'
import { markdownBlock, markdownCode, markdownTable, markdownText } from './markdown.ts'
import { complianceSummary, STATE_SENTENCES } from './overview.ts'
import { type Style, TONES } from './style.ts'

export function complianceVerdict({ state, summary }: Compliance): Verdict {
  if (summary.fail > 0) return 'fail'
  if (state !== 'up') return 'unknown'
  return summary.warn > 0 ? 'warn' : 'pass'
}

/** Without a handshake, the other probes were never sent. The first result then stands for the attempt. */
export function probesThatRan({ state, results }: Compliance): ProbeResult[] {
  return results.filter(({ excuse }, index) => state === 'up' || index === 0 || excuse !== 'unverified')
}

function outcomeOf(compliance: Compliance): string {
  const unrun = compliance.results.length - probesThatRan(compliance).length
  return `${complianceSummary(compliance)}${unrun > 0 ? ` (${plural(unrun, 'probe')} could not run)` : ''}`
}

/** Says where the credentials go in a curl line, if it needs any. */
export function credentialNote({ curl, request }: ProbeResult): string | undefined {
  if (!curl.includes(MASK)) return undefined
  const headers = Object.keys(request.headers).filter((name) => request.headers[name] === MASK)
  const query = URL.canParse(request.url) ? [...new URL(request.url).searchParams] : []
  const places = [
    ...headers.map((name) => `the whole value of your ${quote(name)} header`),
    ...query.filter(([, value]) => value === MASK).map(([name]) => `the value of ${quote(name)} in your URL`),
  ]
  const what = places.length > 0 ? listSome(places) : 'your credential'
  return `The line holds no credential. Where it says ${MASK}, put ${what}.`
}

function messageLines(start: string, headers: Record<string, string>, body: string | null): string[] {
  const fields = Object.entries(headers).map(([name, value]) => `${name}: ${value}`)
  return [start, ...fields, ...(body?.trim() ? ['', ...body.trimEnd().split(/\r\n?|\n/)] : [])].map(visible)
}

export function requestLines({ request }: ProbeResult): string[] {
  return messageLines(`${request.method} ${request.url}`, request.headers, request.body)
}

export function responseLines({ request, response, latencyMs }: ProbeResult): string[] {
  const start = request.method === STDIN ? 'STDOUT' : `HTTP ${response?.status}`
  return response
    ? messageLines(`${start} after ${latencyMs} ms`, response.headers, response.body)
    : ['No answer came.']
}

function exchangeLines(result: ProbeResult): string[] {
  return [...requestLines(result).map((line) => `> ${line}`), ...responseLines(result).map((line) => `< ${line}`)]
}

/** The probes that did not pass, failures first. */
function missesIn(results: readonly ProbeResult[]): ProbeResult[] {
  return ['fail', 'warn'].flatMap((worst) => results.filter(({ status }) => status === worst))
}

/** The misses to show in full. When one exchange leaves several probes unverified, it is shown once. */
function shownMisses(compliance: Compliance): ProbeResult[] {
  const misses = missesIn(probesThatRan(compliance))
  return misses.filter(
    (miss, index) => miss.excuse !== 'unverified' || misses.findIndex(({ curl }) => curl === miss.curl) === index,
  )
}

function missAsText(miss: ProbeResult, style: Style): string {
  const heading = `${style.bold(style[TONES[miss.status]](miss.status))}  ${style.bold(miss.id)}  ${miss.label}`
  const reason = style.dim(`${miss.rationale}\n  ${miss.spec}`)
  const body = [visible(miss.message), reason, '', ...exchangeLines(miss).map(style.dim), '', miss.curl]
  const note = credentialNote(miss)
  if (note) body.push(style.dim(note))
  return [heading, ...body.map((line) => line && `  ${line}`)].join('\n')
}

export function complianceAsText(compliance: Compliance, style: Style): string {
  const { endpoint, suite, state } = compliance
  const results = probesThatRan(compliance)
  const verdict = complianceVerdict(compliance)
  const width = Math.max(...results.map(({ id }) => id.length))
  const matrix = results.map(
    ({ id, status, message }) =>
      `  ${style[TONES[status]](status)}  ${id.padEnd(width)}  ${visible(clip(message, 110))}`,
  )
  const sections = [
    `${style.bold(style[TONES[verdict]](verdict.toUpperCase()))}  ${visible(endpoint)}  (${suite} suite)`,
    state !== 'up' && STATE_SENTENCES[state],
    findingsAsText(compliance.findings ?? [], style),
    matrix.join('\n'),
    style.bold(outcomeOf(compliance)),
    ...shownMisses(compliance).map((miss) => missAsText(miss, style)),
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}

export function complianceAsMarkdown(compliance: Compliance): string {
  const { endpoint, suite, state } = compliance
  const results = probesThatRan(compliance)
  const rows = results.map(({ id, status, message, spec }) => [
    status,
    `[${markdownCode(id)}](${spec})`,
    markdownText(message),
  ])
  const sections = [
    `## ${complianceVerdict(compliance).toUpperCase()}: ${markdownCode(endpoint)}`,
    `${state === 'up' ? '' : `${STATE_SENTENCES[state]} `}The ${suite} suite: **${outcomeOf(compliance)}**.`,
    ...(compliance.findings ? [findingsAsMarkdown(compliance.findings)] : []),
    markdownTable(['Status', 'Probe', 'Result'], rows),
    ...shownMisses(compliance).flatMap((miss) => [
      `### ${miss.status}: ${markdownCode(miss.id)}`,
      miss.rationale,
      markdownBlock(exchangeLines(miss).join('\n')),
      markdownBlock(miss.curl, 'sh'),
      ...[credentialNote(miss) ?? []].flat().map(markdownText),
    ]),
  ]
  return `${sections.join('\n\n')}\n`
}

/** A probe that was not sent or could not be verified is skipped. Any other warning passes, with its message as output. */
export function complianceAsSuite({ endpoint, results }: Compliance): JunitSuite {
  const cases = results.map((result) => {
    const { id, status, message, excuse, curl, latencyMs } = result
    return {
      name: id,
      seconds: latencyMs / 1000,
      ...(status === 'fail' && { failure: message }),
      ...((status === 'skip' || excuse === 'unverified') && { skipped: message }),
      ...((status === 'warn' || status === 'fail') && {
        output: [`${status}: ${message}`, ...exchangeLines(result), curl].join('\n'),
      }),
    }
  })
  return { name: `compliance ${endpoint}`, cases }
}

export function briefCompliance(compliance: Compliance): string {
  const { state } = compliance
  const results = probesThatRan(compliance)
  const skipped = results.filter(({ status }) => status === 'skip')
  const misses = [...missesIn(results), ...skipped].map(({ status, id, message }) => `${status} ${id}: ${message}`)
  return [
    `Verdict: ${complianceVerdict(compliance)}. ${complianceSummary(compliance)}.${state === 'up' ? '' : ` ${STATE_SENTENCES[state]}`}`,
    ...briefSection('Probes that did not pass:', misses, 'probe'),
  ].join('\n')
}
