import { dig } from '../base/json/value.ts'
import { clip, listSome, plural } from '../base/text.ts'
import type { Compliance } from '../model/compliance.ts'
import type { Verdict } from '../model/finding.ts'
import { type Offers, offersByTool, type Report, type State } from '../model/report.ts'
import { tokensOfReport } from '../model/tokens.ts'
import { totalSize } from './size.ts'
import { mayCharge, sawToolWork, toolsTried } from './tried.ts'

// What a report says, as plain text that may hold a server's words. Each format escapes it in its own way.

export const STATE_SENTENCES: Record<State, string> = {
  up: 'The server works.',
  'auth-required': 'The server wants credentials, so we could not look inside.',
  'payment-required': 'The server wants payment first, so we could not look inside.',
  blocked: 'The server would not let us look.',
  'not-mcp': 'Something answers, but not as an MCP server.',
  down: 'The server is down.',
}

const UP_SENTENCES: Partial<Record<Verdict, string>> = {
  warn: 'The server works, but some clients may have trouble with it.',
  fail: 'The server answers, but has faults that break clients.',
}

export function headline(report: Pick<Report, 'state' | 'verdict'> | Report): string {
  const { state, verdict } = report
  const sentence = (state === 'up' && UP_SENTENCES[verdict]) || STATE_SENTENCES[state]
  if (state !== 'up') return sentence
  const unproven = sentence.replace('works', 'answers')
  if (!('coverage' in report)) return unproven
  // The code is spelled out, since the pages' scripts must not load the rules.
  if (report.findings.some(({ code }) => code === 'CON-220')) return 'The server stopped answering during the check.'
  return `${sawToolWork(report) ? sentence : unproven} ${toolsTried(report)}`
}

export function complianceSummary({ summary }: Compliance): string {
  const skipped = summary.skip ? ` / ${summary.skip} skip` : ''
  return `${summary.pass} pass / ${summary.warn} warn / ${summary.fail} fail${skipped}`
}

function offersOf({ entries, resourceTemplates, coverage }: Report): string {
  const lists = [
    [entries.tools, 'tool', coverage.complete.tools],
    [entries.resources, 'resource', coverage.complete.resources],
    [resourceTemplates, 'resource template', coverage.complete.resourceTemplates],
    [entries.prompts, 'prompt', coverage.complete.prompts],
  ] as const
  const counts = lists.flatMap(([{ length }, noun, complete]) => {
    if (length === 0) return complete ? [] : [`${noun}s not read`]
    return [`${complete ? '' : 'at least '}${plural(length, noun)}`]
  })
  return counts.join(', ') || 'nothing'
}

const ERAS = { legacy: 'legacy era', modern: 'modern era', dual: 'both eras' }
const TRANSPORTS = { 'streamable-http': 'Streamable HTTP', sse: 'HTTP+SSE', stdio: 'stdio' }

/** What the server is, as labelled lines. */
export function serverFacts(report: Report): [label: string, text: string][] {
  const { entries, protocol, auth, compliance, state } = report
  const { ping, listTools } = entries.latency
  const issuers = auth?.authorizationServers.map(({ url }) => url) ?? []
  const tokens = report.tokens ?? tokensOfReport(report)
  const wholeEndpoint = offersByTool(report).get('*')
  const doubt = protocol.unconfirmedEra ? `; no clear answer in the ${ERAS[protocol.unconfirmedEra]}` : ''
  const facts = {
    Server: [entries.serverName, entries.serverVersion].filter(Boolean).join(' '),
    About: entries.serverDescription,
    Protocol:
      protocol.era &&
      protocol.transport &&
      `${listSome(protocol.versions)} (${ERAS[protocol.era]}${doubt}), ${TRANSPORTS[protocol.transport]}`,
    Offers: state === 'up' && offersOf(report),
    Size: tokens.total > 0 && totalSize(tokens),
    Latency: [ping !== null && `ping ${ping} ms`, listTools !== null && `tools/list ${listTools} ms`]
      .filter(Boolean)
      .join(', '),
    Auth:
      auth &&
      (auth.oauth ? `OAuth${issuers.length > 0 ? ` through ${listSome(issuers)}` : ''}` : 'an API key or the like'),
    Price: state === 'payment-required' && wholeEndpoint && pricesOf(wholeEndpoint).join('; '),
    Compliance: state === 'up' && compliance && complianceSummary(compliance),
  }
  return Object.entries(facts).flatMap(([label, text]) => (text ? [[label, clip(text, 200)] as [string, string]] : []))
}

const MAX_PRICES = 4

function pricesOf({ options }: Offers): string[] {
  const prices = options
    .slice(0, MAX_PRICES)
    .map(
      ({ price, payTo, valid }) =>
        `${price}${payTo ? ` to ${clip(payTo, 70)}` : ''}${valid ? '' : ' (cannot be paid)'}`,
    )
  if (options.length > MAX_PRICES) prices.push(plural(options.length - MAX_PRICES, 'more option'))
  return prices.length > 0 ? prices : ['paid, but the payment request offers no way to pay']
}

export interface ToolRow {
  name: string
  kind: 'paid' | 'free' | 'unknown'
  /** A line for each offer, or else the reason why there is none. */
  lines: string[]
  /** An estimate. */
  tokens: number
}

/** Each named tool with its price and size, paid ones first. */
export function toolRows(report: Report): ToolRow[] {
  const offers = offersByTool(report)
  const { entries, coverage, findings } = report
  const { byTool } = report.tokens ?? tokensOfReport(report)
  const [free, failed] = mayCharge(report) ? ['free', 'price unknown'] : ['answered', 'no result']
  const unknown = new Map([
    ...coverage.skipped.map(
      ({ name, reason, priced }) => [name, `${priced ? 'seems paid, but ' : ''}not called: ${reason}`] as const,
    ),
    ...coverage.inconclusive.map(({ name, reason }) => [name, `${failed}: ${reason}`] as const),
  ])
  const pointers = new Set(findings.filter(({ code }) => code === 'PRB-010').map(({ tool }) => tool))
  const names = new Set(entries.tools.flatMap(({ name }) => (typeof name === 'string' && name ? [name] : [])))
  const rows = Array.from(names, (name): ToolRow => {
    const tool = { name, tokens: Number(dig(byTool, name) ?? 0) }
    const payment = offers.get(name)
    if (payment) return { ...tool, kind: 'paid', lines: pricesOf(payment) }
    const reason = unknown.get(name)
    if (reason) return { ...tool, kind: 'unknown', lines: [reason] }
    return { ...tool, kind: 'free', lines: [pointers.has(name) ? 'free, but points to a paid HTTP API' : free] }
  })
  return [...rows.filter(({ kind }) => kind === 'paid'), ...rows.filter(({ kind }) => kind !== 'paid')]
}
