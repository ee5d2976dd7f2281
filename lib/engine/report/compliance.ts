import { dig } from '../../base/json/value.ts'
import { clip } from '../../base/text.ts'
import { type Credentials, credentialMasker, MASK } from '../../client/http/credentials.ts'
import { accessOf } from '../../model/access.ts'
import type { Compliance, ProbeResult, Suite } from '../../model/compliance.ts'
import type { Conduct } from '../../model/conduct.ts'
import type { Evidence } from '../../model/evidence.ts'
import { type Exchange, type HeaderMap, type HttpExchange, isHttp, STDIN } from '../../model/exchange.ts'
import type { Finding } from '../../model/finding.ts'
import { findingAt } from '../../model/rule.ts'
import { judgeCompliance, type Ruling } from '../../rules/compliance/judge.ts'
import { sectionUrl } from '../../rules/compliance/sections.ts'
import { probeRule, SUITES } from '../../rules/compliance/suites.ts'
import { STDIO } from '../../rules/stdio/rules.ts'
import { conductRulings } from './conduct.ts'
import { curlLine } from './curl.ts'
import { ANY_COMMAND, shellLine } from './shell-line.ts'

const SHOWN_BODY = 2000
const SHOWN_HEADER = 500
/** A server's cursor or redirect can make a request huge, and a report holds dozens. */
const MAX_CURL_LENGTH = 20_000

type Shown = Pick<ProbeResult, 'request' | 'response' | 'curl'>

function shownOverHttp(exchange: HttpExchange, { era }: Ruling, { credentials, maskText }: MaskedRun): Shown {
  const mask = (headers: HeaderMap): HeaderMap =>
    Object.fromEntries(
      Object.entries(headers).map(([name, value]) => {
        const isSecret = value === credentials.headers[name] || name === 'set-cookie'
        return [name, isSecret && name !== 'accept' && name !== 'content-type' ? MASK : clip(value, SHOWN_HEADER)]
      }),
    )
  const { request, response } = exchange
  return {
    request: { ...request, headers: mask(request.headers), body: request.body && clip(request.body, SHOWN_BODY) },
    response: response
      ? { status: response.status, headers: mask(response.headers), body: shownBody(exchange, response.excerpt) }
      : null,
    // The line is masked before it is quoted for the shell, which would change how a credential is spelled.
    curl: curlLine(exchange, era, mask, maskText),
  }
}

function shownOverStdio({ exchange, era, status, excuse }: Ruling, run: MaskedRun, conduct?: Conduct): Shown {
  const { written = '', read } = exchange.lines ?? {}
  const isFault = status === 'fail' || (status === 'warn' && !excuse)
  const command = isFault && conduct ? conduct.command : ANY_COMMAND
  return {
    request: { method: STDIN, url: run.endpoint, headers: {}, body: clip(written, SHOWN_BODY) },
    response: read === undefined ? null : { status: 0, headers: {}, body: shownBody(exchange, read) },
    curl: shellLine(exchange, era, command, run.maskText),
  }
}

const GIVES_CONTENT = ['tools/call', 'prompts/get', 'resources/read']
const WITHHELD = '(A result, which is not shown, since it may hold private data.)'

/** A server may answer a name that it does not know with real data. A failure that repeats our made-up name holds none. */
function shownBody(exchange: Exchange, excerpt: string): string {
  const result = exchange.reply?.result
  const isRefusal = dig(result, 'isError') === true && excerpt.includes('mcp_lookout_no_such_name')
  const holdsContent = GIVES_CONTENT.includes(exchange.rpc?.method ?? '') && /"result"\s*:/.test(excerpt)
  return holdsContent && !isRefusal ? WITHHELD : clip(excerpt, SHOWN_BODY)
}

function toResult(ruling: Ruling, run: MaskedRun, { conduct }: Evidence): ProbeResult {
  const { probe, status, message, excuse, exchange, revision } = ruling
  const { curl, ...shown } = isHttp(exchange)
    ? shownOverHttp(exchange, ruling, run)
    : shownOverStdio(ruling, run, conduct)
  return {
    id: probe.id,
    label: probe.label,
    status,
    message,
    rationale: probe.rationale,
    spec: sectionUrl(probe.section, revision),
    ...shown,
    latencyMs: exchange.latencyMs,
    curl: curl.length > MAX_CURL_LENGTH ? '# The request is too long to repeat in one line.' : curl,
    ...(excuse && { excuse }),
  }
}

interface ComplianceRun {
  endpoint: string
  suite: Suite
  credentials: Credentials
  startedAt: string
  /** Add a result for each fault of a stdio server's process. A report has those as findings instead. */
  withConduct?: boolean
}

interface MaskedRun extends ComplianceRun {
  maskText(text: string): string
}

/** Judges the evidence by a compliance suite. The caller still has to `scrub` the result. */
export function buildCompliance(evidence: Evidence, run: ComplianceRun): Compliance {
  const { endpoint, suite, startedAt, withConduct } = run
  const access = accessOf(evidence)
  const rulings = [...judgeCompliance(evidence, access, suite), ...(withConduct ? conductRulings(evidence) : [])]
  const masked = { ...run, maskText: credentialMasker(run.credentials) }
  const results = rulings.map((ruling) => toResult(ruling, masked, evidence))
  const count = (status: string): number => results.filter((result) => result.status === status).length
  const summary = {
    pass: count('pass'),
    warn: count('warn'),
    fail: count('fail'),
    skip: count('skip'),
    total: results.length,
  }
  const finishedAt = new Date().toISOString()
  return { endpoint, suite, state: access.state, results, summary, startedAt, finishedAt }
}

/** `known` are the report's findings so far. A probe that only repeats one of them adds nothing. */
export function complianceFindings({ results }: Compliance, known: readonly Finding[] = []): Finding[] {
  const said = new Set(known.map(({ message }) => message))
  return results.flatMap(({ id, status, message, excuse, spec }) => {
    const probe = SUITES.full.find((known) => known.id === id)
    const rule = probe ? probeRule(probe) : Object.values(STDIO).find(({ code }) => code === id)
    if (!rule || status === 'pass' || status === 'skip' || said.has(message)) return []
    const severity = status === 'fail' ? 'error' : excuse ? 'info' : 'warning'
    const { fix, ...finding } = findingAt(rule, 'mcp', message, { severity, docs: spec })
    return [excuse === 'unverified' ? finding : { ...finding, fix }]
  })
}
