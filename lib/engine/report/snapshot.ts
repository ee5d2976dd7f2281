import { dig, type JsonObject, objectsOf, stringOrNull, stringsOf } from '../../base/json/value.ts'
import { plural, quote } from '../../base/text.ts'
import type { Credentials } from '../../client/http/credentials.ts'
import { type Access, accessOf, outcomeOf, retryAfterSeconds } from '../../model/access.ts'
import type { EraEvidence, Evidence } from '../../model/evidence.ts'
import { errorOf, resultOf, statusOf } from '../../model/exchange.ts'
import { type Finding, type Verdict, verdictOf } from '../../model/finding.ts'
import { finish } from '../../model/finish.ts'
import { hasApps } from '../../model/mcp-apps.ts'
import {
  type Coverage,
  LIST_NAMES,
  type ListName,
  type Protocol,
  type Snapshot,
  type State,
} from '../../model/report.ts'
import { LATEST_LEGACY } from '../../model/revisions.ts'
import { type Problem, problemAt, type Rule } from '../../model/rule.ts'
import { asksForPayment, type ToolCall } from '../../model/tool-outcome.ts'
import { isInconclusive } from '../../rules/compliance/probe.ts'
import { accessProblems } from '../../rules/connection/access.ts'
import { incidentsOf } from '../../rules/connection/incidents.ts'
import { isComplete, listProblems } from '../../rules/connection/lists.ts'
import { CONNECTION } from '../../rules/connection/rules.ts'
import { grantProblem } from '../../rules/oauth/grant.ts'
import { judgeOAuth } from '../../rules/oauth/judge.ts'
import { judgeResults } from '../../rules/results/judge.ts'
import { conductProblems, startProblems } from '../../rules/stdio/conduct.ts'
import { judgePayments, WHOLE_ENDPOINT } from '../../rules/x402/judge.ts'
import { isOfFamily } from '../catalog.ts'

export interface SnapshotRun {
  /** With its credentials masked. */
  endpoint: string
  credentials: Credentials
  probeTools?: string[]
  startedAt: string
}

const HOW_TO_INCLUDE = 'To try a skipped tool that is safe to call, name it with --probe-tool (probeTools).'

/** A server that denied us access fails only over a challenge that no client could meet. */
export function verdictFor(state: State, findings: readonly Finding[]): Verdict {
  if (state === 'up') return verdictOf(findings)
  if (state === 'down' || state === 'not-mcp') return 'fail'
  const badChallenge = findings.some(
    (finding) => finding.severity === 'error' && isOfFamily(finding, 'oauth', 'payment'),
  )
  return badChallenge && state !== 'blocked' ? 'fail' : 'unknown'
}

function protocolOf({ eras, contact }: Evidence): Protocol {
  const [main] = eras
  if (!main) return { transport: null, era: null, versions: [] }
  const advertised = eras.flatMap(({ era, handshake, version }) => [
    version,
    ...(era === 'modern' ? stringsOf(resultOf(handshake)?.supportedVersions) : []),
  ])
  const protocol: Protocol = {
    transport: main.transport,
    era: eras.length > 1 ? 'dual' : main.era,
    versions: [...new Set(advertised)].sort().reverse(),
  }
  const other = main.era === 'modern' ? contact.initialize : contact.discover
  const isUnclear = isInconclusive(other) || statusOf(other) >= 500 || errorOf(other)?.code === -32603
  if (eras.length === 1 && isUnclear) protocol.unconfirmedEra = main.era === 'modern' ? 'legacy' : 'modern'
  return protocol
}

function coverageOf({ eras: [main], calls, skipped }: Evidence, credentials: string[]): Coverage {
  return {
    complete: Object.fromEntries(LIST_NAMES.map((name) => [name, isComplete(main, name)])) as Coverage['complete'],
    probed: calls.map(({ toolName }) => toolName),
    skipped,
    ...(skipped.length > 0 && { hint: HOW_TO_INCLUDE }),
    inconclusive: calls.flatMap(({ toolName, outcome }) =>
      'reason' in outcome ? [{ name: toolName, reason: outcome.reason }] : [],
    ),
    credentials,
  }
}

function* probeProblems({ eras: [main], unsent }: Evidence, tools: JsonObject[], named: string[]): Generator<Problem> {
  const problem = (rule: Rule, message: string): Problem => problemAt(rule, 'probe', message)
  if (unsent)
    yield problem(CONNECTION.stopped, `${plural(unsent.count, 'tool')} went uncalled, because ${unsent.reason}.`)
  if (!isComplete(main, 'tools')) return
  if (tools.length === 0) yield problem(CONNECTION.noTools, 'The server lists no tools, so there is no price to find.')
  const listed = new Set(tools.map(({ name }) => name))
  for (const name of named.filter((wanted) => !listed.has(wanted))) {
    yield problem(CONNECTION.noSuchTool, `The server lists no tool named ${quote(name)}, so it was not called.`)
  }
}

function identityOf(main: EraEvidence | undefined): { info: unknown; instructions: unknown } {
  const result = resultOf(main?.handshake)
  const inMeta = dig(result ?? resultOf(main?.lists.tools?.exchanges[0]), '_meta', 'io.modelcontextprotocol/serverInfo')
  return { info: result?.serverInfo ?? inMeta, instructions: result?.instructions }
}

/** A payment request for the whole endpoint is judged like a tool's. */
function paidCalls({ calls }: Evidence, { state, exchange }: Access): ToolCall[] {
  const outcome = state === 'payment-required' && exchange ? outcomeOf(exchange) : undefined
  return outcome && asksForPayment(outcome) ? [{ toolName: WHOLE_ENDPOINT, outcome }] : calls
}

/** Judges the evidence. The caller still has to `scrub` the result. */
export function buildSnapshot(evidence: Evidence, run: SnapshotRun): Snapshot {
  const { endpoint, credentials, probeTools, startedAt } = run
  const [main] = evidence.eras
  const access = accessOf(evidence)
  const { state } = access
  const entriesOf = (name: ListName): JsonObject[] => objectsOf(main?.lists[name]?.items)
  const [tools, resources, prompts] = [entriesOf('tools'), entriesOf('resources'), entriesOf('prompts')]
  const payments = judgePayments(paidCalls(evidence, access), main?.revision ?? LATEST_LEGACY)
  const { grantFailure } = access
  const sentNames = credentials.names.filter((name) => !(evidence.isGrantUnused && name === 'header authorization'))
  const sentCredentials = sentNames.length > 0 && !grantFailure
  const oauth = evidence.oauth && judgeOAuth(evidence.oauth, credentials.url, sentCredentials)
  const retryAfter = retryAfterSeconds(evidence.throttled ?? access.exchange, Date.now())
  const { conduct } = evidence
  const denied = accessProblems(evidence, access, retryAfter)
  const findings = finish([
    ...(conduct ? [...startProblems(denied, conduct, access), ...conductProblems(conduct, evidence.contact)] : denied),
    ...incidentsOf(evidence).map(({ problem }) => problem),
    ...(grantFailure ? [grantProblem(grantFailure)] : []),
    ...(oauth?.problems ?? []),
    ...(main && state === 'up' ? [...listProblems(main), ...probeProblems(evidence, tools, probeTools ?? [])] : []),
    ...payments.problems,
    ...(main && state === 'up' ? judgeResults(evidence.samples ?? [], main) : []),
  ])
  const capabilities = main?.capabilities ?? {}
  const offers = (key: string, extension: string): boolean =>
    Boolean(dig(capabilities, key) ?? dig(capabilities, 'extensions', extension))
  const { info, instructions } = identityOf(main)
  const ping = main?.era === 'modern' ? main.handshake : main?.ping
  const toolsPage = main?.lists.tools?.exchanges[0]
  return {
    formatVersion: 1,
    status: findings.length === 0,
    verdict: verdictFor(state, findings),
    state,
    findings,
    categories: {
      isReachable: evidence.contact.reachable,
      supportsMcp: main !== undefined,
      hasTools: tools.length > 0,
      hasResources: resources.length > 0,
      hasPrompts: prompts.length > 0,
      ...payments.categories,
      supportsTasks: offers('tasks', 'io.modelcontextprotocol/tasks'),
      supportsMcpApps: offers('mcpApps', 'io.modelcontextprotocol/ui') || hasApps(tools, resources),
    },
    entries: {
      endpoint,
      serverName: stringOrNull(dig(info, 'name')),
      serverVersion: stringOrNull(dig(info, 'version')),
      serverDescription: stringOrNull(dig(info, 'description')),
      protocolVersion: main?.version ?? null,
      capabilities,
      instructions: stringOrNull(instructions),
      tools,
      resources,
      prompts,
      x402: payments.x402,
      latency: {
        ping: resultOf(ping) ? (ping?.latencyMs ?? null) : null,
        listTools: resultOf(toolsPage) ? (toolsPage?.latencyMs ?? null) : null,
      },
      timestamp: startedAt,
    },
    protocol: protocolOf(evidence),
    auth: oauth?.auth ?? null,
    resourceTemplates: entriesOf('resourceTemplates'),
    coverage: coverageOf(evidence, sentNames),
    ...(payments.mpp && { mpp: payments.mpp }),
    ...(retryAfter !== undefined && { retryAfterSeconds: retryAfter }),
  }
}
