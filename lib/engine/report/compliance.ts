import { clip } from '../../base/text.ts'
import { type Credentials, MASK, scrub } from '../../client/http/credentials.ts'
import { accessOf } from '../../model/access.ts'
import type { Compliance, ProbeResult, Suite } from '../../model/compliance.ts'
import type { Evidence } from '../../model/evidence.ts'
import type { HeaderMap } from '../../model/exchange.ts'
import type { Finding } from '../../model/finding.ts'
import { findingAt } from '../../model/rule.ts'
import { judgeCompliance, type Ruling } from '../../rules/compliance/judge.ts'
import { sectionUrl } from '../../rules/compliance/sections.ts'
import { probeRule, SUITES } from '../../rules/compliance/suites.ts'
import { curlLine } from './curl.ts'

const SHOWN_BODY = 2000
const SHOWN_HEADER = 500
/** A server's cursor or redirect can make a request huge, and a report holds dozens. */
const MAX_CURL_LENGTH = 20_000

function toResult(ruling: Ruling, credentials: Credentials): ProbeResult {
  const { probe, status, message, excuse, exchange, era, revision } = ruling
  const mask = (headers: HeaderMap): HeaderMap =>
    Object.fromEntries(
      Object.entries(headers).map(([name, value]) => {
        const isSecret = value === credentials.headers[name] || name === 'set-cookie'
        return [name, isSecret && name !== 'accept' && name !== 'content-type' ? MASK : clip(value, SHOWN_HEADER)]
      }),
    )
  const { response, latencyMs } = exchange
  const request = exchange.request ?? { method: 'STDIN', url: '', headers: {}, body: exchange.lines?.written ?? null }
  // The line is masked before it is quoted for the shell, which would change how a credential is spelled.
  const curl = curlLine(exchange, era, mask, (text) => scrub(text, credentials))
  return {
    id: probe.id,
    label: probe.label,
    status,
    message,
    rationale: probe.rationale,
    spec: sectionUrl(probe.section, revision),
    request: { ...request, headers: mask(request.headers), body: request.body && clip(request.body, SHOWN_BODY) },
    response: response
      ? { status: response.status, headers: mask(response.headers), body: clip(response.excerpt, SHOWN_BODY) }
      : null,
    latencyMs,
    curl: curl.length > MAX_CURL_LENGTH ? '# The request is too long to repeat in one line.' : curl,
    ...(excuse && { excuse }),
  }
}

interface ComplianceRun {
  endpoint: string
  suite: Suite
  credentials: Credentials
  startedAt: string
}

/** Judges the evidence by a compliance suite. The caller still has to `scrub` the result. */
export function buildCompliance(evidence: Evidence, run: ComplianceRun): Compliance {
  const { endpoint, suite, credentials, startedAt } = run
  const access = accessOf(evidence)
  const results = judgeCompliance(evidence, access, suite).map((ruling) => toResult(ruling, credentials))
  const count = (status: string): number => results.filter((result) => result.status === status).length
  const summary = { pass: count('pass'), warn: count('warn'), fail: count('fail'), total: results.length }
  const finishedAt = new Date().toISOString()
  return { endpoint, suite, state: access.state, results, summary, startedAt, finishedAt }
}

export function complianceFindings({ results }: Compliance): Finding[] {
  return results.flatMap(({ id, status, message, excuse, spec }) => {
    const probe = SUITES.full.find((known) => known.id === id)
    if (!probe || status === 'pass') return []
    const severity = status === 'fail' ? 'error' : excuse ? 'info' : 'warning'
    const { fix, ...finding } = findingAt(probeRule(probe), 'mcp', message, { severity, docs: spec })
    return [excuse === 'unverified' ? finding : { ...finding, fix }]
  })
}
