import type { Connector } from '../client/connector.ts'
import { gather } from '../client/gather.ts'
import { gatherLists } from '../client/gather-lists.ts'
import type { HttpOptions } from '../client/http/client.ts'
import { type Credentials, scrub } from '../client/http/credentials.ts'
import { createHttpConnector } from '../client/http-connector.ts'
import type { ProbePolicy } from '../client/policy.ts'
import { accessOf } from '../model/access.ts'
import { applyOverrides, finish } from '../model/finish.ts'
import type { Report } from '../model/report.ts'
import type { Problem } from '../model/rule.ts'
import { tokensOfReport } from '../model/tokens.ts'
import { checkTools } from '../rules/tools/index.ts'
import { setUpLint } from './lint/options.ts'
import type { LintOptions } from './lint/types.ts'
import { buildCompliance, complianceFindings } from './report/compliance.ts'
import { buildSnapshot, verdictFor } from './report/snapshot.ts'
import { unknownRules } from './unknown-rules.ts'

/** What to look at, whatever the transport. */
export interface InspectPlan extends LintOptions {
  probe?: ProbePolicy
  probeTools?: string[]
  /** Of the tools that the policy allows, call only these. */
  onlyTools?: readonly string[]
  /** The tool to call first. */
  startAt?: string
  /** Run the `full` suite too. */
  compliance: boolean
  /** Let that suite send broken bodies. */
  malformed?: boolean
  /** Send only the handshake and the lists, as a scan of other people's servers does. */
  listsOnly?: boolean
  /** Lint the tools that are found. */
  lint: boolean
  /** False leaves `tokens` out. A monitor stores no size, which would go stale as its baseline is merged. */
  tokens?: false
  /** Warnings about the caller's options, which join the report's findings. */
  aboutOptions?: Problem[]
}

export interface InspectOptions extends HttpOptions, InspectPlan {}

export interface Inspection {
  report: Report
  /** Our own budget, signal or time ended the run, not the server, so the report must not count. */
  cutShort: boolean
  requests: number
  /** The tools that a next run should begin with, since this one had no time or room for them. */
  unfinished: string[]
  /** How long the handshake took, whether or not it succeeded. */
  handshakeMs: number
  handshakeTimedOut: boolean
  /** The `WWW-Authenticate` header of a refusal. It is not masked. */
  challenge?: string
}

/** A report with these credentials masked wherever the server echoes them. */
export function scrubReport(report: Report, credentials: Credentials): Report {
  const { tools, x402 } = report.entries
  return scrub(report, credentials, new Set([...tools.map(({ name }) => name), ...x402.networks]))
}

/** Inspects the server at an HTTP endpoint once. */
export async function inspectServer(options: InspectOptions): Promise<Inspection> {
  return inspectThrough(createHttpConnector(options), options)
}

/** Inspects a server once. The options are already checked. Whatever the server does, the result is a report. */
export async function inspectThrough(connector: Connector, options: InspectPlan): Promise<Inspection> {
  const { probeTools, onlyTools, startAt } = options
  // Bad lint options throw here, before the server is contacted.
  const { targets, profiles, mode, maxTokens, overrides } = setUpLint(options)
  const startedAt = new Date().toISOString()
  const { endpoint, credentials } = connector
  const probe = options.probe ?? (credentials.names.length > 0 ? 'read-only' : 'auto')
  const evidence = options.listsOnly
    ? await gatherLists(connector)
    : await gather(connector, {
        suite: options.compliance ? 'full' : undefined,
        malformed: options.malformed,
        snapshot: { probe, probeTools, onlyTools, startAt },
      })

  const report: Report = buildSnapshot(evidence, { endpoint, credentials, probeTools, startedAt })
  const [main] = evidence.eras
  let { findings } = report
  if (options.compliance) {
    report.compliance = buildCompliance(evidence, { endpoint, suite: 'full', credentials, startedAt })
    // Where we could not get in, a finding already says why.
    if (report.state === 'up') findings = findings.concat(complianceFindings(report.compliance, findings))
  }
  if (options.tokens !== false) report.tokens = tokensOfReport(report)
  if (options.lint) report.targets = targets
  if (options.lint && main) {
    const serverName = report.entries.serverName ?? undefined
    const problems = checkTools(report.entries.tools, {
      revision: main.revision,
      profiles,
      mode,
      serverName,
      maxTokens,
    })
    findings = findings.concat(finish(problems.map((problem) => ({ ...problem, path: ['tools', ...problem.path] }))))
  }
  const aboutOptions = finish([...(options.aboutOptions ?? []), ...unknownRules(overrides)])
  report.findings = applyOverrides([...aboutOptions, ...findings], overrides)
  report.status = report.findings.length === 0
  report.verdict = verdictFor(report.state, report.findings)

  const refusal = accessOf(evidence).exchange
  const gaveUp = refusal?.failure?.kind === 'stopped' && !evidence.throttled
  const handshake = main?.handshake ?? evidence.contact.decisive
  return {
    report: scrubReport(report, credentials),
    cutShort: connector.stats.interrupted || gaveUp,
    requests: connector.stats.requests,
    unfinished: evidence.unfinished ?? [],
    handshakeMs: handshake.latencyMs,
    handshakeTimedOut: handshake.failure?.kind === 'timeout',
    challenge: refusal?.response?.headers['www-authenticate'],
  }
}
