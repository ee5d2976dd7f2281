import { objectsOf } from '../base/json/value.ts'
import { accessOf, isAccessDenied, stateAfter } from '../model/access.ts'
import type { Suite } from '../model/compliance.ts'
import type { EraEvidence, Evidence } from '../model/evidence.ts'
import { isHttp } from '../model/exchange.ts'
import { callTools } from './calls.ts'
import { sendComplianceRequests } from './compliance-requests.ts'
import { type Connection, connect, type OpenedSession } from './connect.ts'
import type { Connector } from './connector.ts'
import { finishOverHttp } from './finish-http.ts'
import { greetOverHttp } from './http-connector.ts'
import { readEra } from './lists.ts'
import { discoverOAuth } from './oauth.ts'
import { chooseTools, type ToolPolicy } from './policy.ts'
import { readSamples } from './samples.ts'
import { sendToSpareProcesses } from './spare-process.ts'

interface GatherPlan {
  suite?: Suite
  /** Whether the `full` suite may send broken bodies. */
  malformed?: boolean
  /** Present for a snapshot: all lists, the tools that may be called, OAuth discovery. */
  snapshot?: ToolPolicy
}

/** Does all the I/O of one run against a server. Every session that it opens is ended. */
export async function gather(connector: Connector, plan: GatherPlan): Promise<Evidence> {
  const http = connector.streamable?.http
  const connection = await connect(connector)
  const evidence: Evidence = { contact: connection.contact, eras: [], calls: [], skipped: [] }
  try {
    // A server may show a stranger other tools, so nothing is read once the grant has failed.
    evidence.grantFailure = http?.bearer?.failure()
    if (connection.eras.length > 0 && !evidence.grantFailure) await readServer(connector, connection, plan, evidence)
    else if (plan.snapshot && !evidence.grantFailure)
      evidence.suggestedUrl = await findNearbyEndpoint(connector, connection)
    const { state, exchange } = accessOf(evidence)
    const challenge =
      state === 'auth-required' && exchange && isAccessDenied(exchange) ? exchange : evidence.toolChallenge
    if (plan.snapshot && http && challenge && isHttp(challenge)) evidence.oauth = await discoverOAuth(http, challenge)
  } finally {
    await Promise.all([connector.closeAll(), ...connection.eras.map(({ session }) => session.close())])
  }
  if (connector.streamable) await finishOverHttp(connector.streamable, evidence, plan)
  const { spareSession, earlyHandshakes, conduct } = connector
  const legacy = evidence.eras.find(({ era }) => era === 'legacy')
  if (legacy) Object.assign(legacy.complianceRequests, earlyHandshakes)
  if (plan.suite === 'full' && spareSession && accessOf(evidence).state === 'up')
    for (const era of evidence.eras) await sendToSpareProcesses(spareSession, era, plan.malformed)
  evidence.conduct = conduct
  if (conduct && evidence.eras[0]?.era === 'modern') evidence.eras[0].incidents = conduct.modern
  evidence.throttled = connector.stats.throttled
  evidence.grantFailure = http?.bearer?.failure()
  evidence.isGrantUnused = http?.bearer?.gaveToken() === false
  return evidence
}

async function readServer(
  connector: Connector,
  { eras }: Connection,
  plan: GatherPlan,
  evidence: Evidence,
): Promise<void> {
  const { suite, snapshot } = plan
  const isBrief = suite === 'core' && !snapshot
  const read = async (opened: OpenedSession): Promise<EraEvidence> => ({
    ...(await readEra(connector, opened, isBrief)),
    dual: eras.length > 1,
  })
  const [main, other] = eras as [OpenedSession, OpenedSession?]

  // The snapshot is read before any unusual request, which might draw a 429 or upset the server.
  const mainEvidence = await read(main)
  evidence.eras.push(mainEvidence)
  const toolsPage = mainEvidence.lists.tools?.exchanges[0]
  const hasAccess = !toolsPage || !isAccessDenied(toolsPage)

  const readOtherEra = async (opened: OpenedSession): Promise<void> => {
    const otherEvidence: EraEvidence =
      suite && hasAccess ? await read(opened) : { ...opened.facts, dual: true, lists: {}, complianceRequests: {} }
    evidence.eras.push(otherEvidence)
    if (suite && hasAccess) await sendComplianceRequests(connector, opened.session, otherEvidence, suite)
    await opened.session.close()
  }
  await Promise.all([
    other && readOtherEra(other),
    suite && hasAccess && sendComplianceRequests(connector, main.session, mainEvidence, suite),
    snapshot && findPrices(connector, main, mainEvidence, snapshot, evidence),
  ])
  // These come after the rest, since a large or slow one may use up the run.
  if (suite && snapshot && hasAccess)
    evidence.samples?.push(...(await readSamples(connector, main, mainEvidence, snapshot.probe)))
}

async function findPrices(
  connector: Connector,
  opened: OpenedSession,
  { lists }: EraEvidence,
  policy: ToolPolicy,
  evidence: Evidence,
): Promise<void> {
  const { call, skipped, pastLimit = [] } = chooseTools(objectsOf(lists.tools?.items), policy)
  const { calls, samples, unsent, unfinished, challenge } = await callTools(connector, opened, call)
  Object.assign(evidence, { calls, samples, skipped: [...skipped, ...unsent], toolChallenge: challenge })
  evidence.unfinished = [...unfinished, ...pastLimit]
  if (unsent[0]) evidence.unsent = { count: unsent.length, reason: unsent[0].reason }
}

/** Tries `/mcp`, since people often give a site's root for its endpoint. */
async function findNearbyEndpoint(connector: Connector, { contact }: Connection): Promise<string | undefined> {
  const url = new URL(connector.credentials.url)
  if (!connector.streamable || url.pathname !== '/' || stateAfter(contact.decisive) !== 'not-mcp') return undefined
  url.pathname = '/mcp'
  const nearby = await connect(connector, await greetOverHttp(connector.streamable, url.href))
  const answers =
    nearby.eras.length > 0 || ['auth-required', 'payment-required'].includes(stateAfter(nearby.contact.decisive))
  return answers ? url.origin + url.pathname : undefined
}
