import { dig, type JsonObject } from '../base/json/value.ts'
import type { Suite } from '../model/compliance.ts'
import { type ComplianceRequestName, type EraEvidence, LIST_METHODS, NO_SUCH_VERSION } from '../model/evidence.ts'
import { type Exchange, isSuccess, resultOf, statusOf } from '../model/exchange.ts'
import { declares, LIST_NAMES, type ListName } from '../model/report.ts'
import { MODERN } from '../model/revisions.ts'
import { openOverSse } from './connect.ts'
import { type Connector, type Run, shortTimeout } from './connector.ts'
import { legacyFacts } from './era.ts'
import { hostParams, sendHostHandshakes } from './host-handshake.ts'
import type { HttpClient } from './http/client.ts'
import { initializeParams, modernParams, rpcRequest } from './http/jsonrpc.ts'
import { httpSessionAfter } from './http-connector.ts'
import { sendInitialized } from './lists.ts'
import type { RequestOverrides, Session } from './session.ts'
import { openSseSession } from './sse-session.ts'
import type { StreamableClient, StreamableSession } from './streamable-client.ts'

type ComplianceRequests = Partial<Record<ComplianceRequestName, Promise<Exchange | undefined> | false>>

const NO_SUCH_URI = 'mcp-lookout://no-such-resource'
const NO_SUCH_NAME = 'mcp_lookout_no_such_name'
/** The Go SDK takes a version before 2026-07-28 for a legacy one, so the modern era is offered a later date. */
const FUTURE_VERSION = '2099-01-01'
const FOREIGN_ORIGIN = 'https://mcp-lookout.invalid'
const MAX_REPEATED_LIST_LENGTH = 200

/** Cuts a list in a reply down to its names, to save memory. A compliance request may get a whole list again. */
function keepNamesOnly(exchange: Exchange): Exchange {
  const result = resultOf(exchange)
  for (const name of LIST_NAMES) {
    const entries = result?.[name]
    if (result && Array.isArray(entries)) result[name] = entries.map((entry) => ({ name: dig(entry, 'name') }))
  }
  return exchange
}

async function record(evidence: EraEvidence, complianceRequests: ComplianceRequests): Promise<void> {
  const recording = Object.entries(complianceRequests).map(async ([name, sending]) => {
    const exchange = await sending
    if (exchange) evidence.complianceRequests[name as ComplianceRequestName] = keepNamesOnly(exchange)
  })
  await Promise.all(recording)
}

function cheapMethod({ era }: EraEvidence): string {
  return era === 'modern' ? 'server/discover' : 'ping'
}

/** The read-only method for compliance requests. A broken list would fail them all, and a long one use up the run's bytes. */
function ordinaryMethod(evidence: EraEvidence): string {
  const page = resultOf(evidence.lists.tools?.exchanges[0])?.tools
  return Array.isArray(page) && page.length <= MAX_REPEATED_LIST_LENGTH ? 'tools/list' : cheapMethod(evidence)
}

function absentToolName({ lists }: EraEvidence): string {
  const listed = new Set(lists.tools?.items.map((tool) => dig(tool, 'name')))
  let name = NO_SUCH_NAME
  for (let suffix = 2; listed.has(name); suffix++) name = `${NO_SUCH_NAME}_${suffix}`
  return name
}

/** The compliance check's own requests for one era. None of them names a real tool, resource or prompt. */
export async function sendComplianceRequests(
  connector: Connector,
  session: Session,
  evidence: EraEvidence,
  suite: Suite,
): Promise<void> {
  const { capabilities, era, transport } = evidence
  const core = record(evidence, {
    unknownMethod: session.request('mcp-lookout/no-such-method', undefined, { watchClose: suite === 'full' }),
    unknownTool:
      declares(capabilities, 'tools') &&
      session.request('tools/call', { name: absentToolName(evidence), arguments: {} }),
  })
  if (suite === 'core') return core
  const client = transport === 'streamable-http' ? connector.streamable : undefined
  const ofEra =
    era === 'modern'
      ? [modernRequests(connector, session, evidence), client && modernHttpRequests(session, evidence)]
      : [client && legacyRequests(client, session as StreamableSession, evidence)]
  const paged = LIST_NAMES.find((name) => evidence.lists[name] && resultOf(evidence.lists[name].exchanges[0]))
  const shared = record(evidence, {
    stringId: session.request(cheapMethod(evidence), undefined, { id: 'mcp-lookout-id', watchClose: true }),
    invalidCursor: paged && session.request(LIST_METHODS[paged], { cursor: 'mcp-lookout-no-such-cursor' }),
    unknownResource: declares(capabilities, 'resources') && session.request('resources/read', { uri: NO_SUCH_URI }),
    unknownPrompt: declares(capabilities, 'prompts') && session.request('prompts/get', { name: NO_SUCH_NAME }),
  })
  await Promise.all([core, ...ofEra, shared])
}

/** A request whose Mcp-Name differs from its body. Neither names anything that exists. */
function sendWrongName(session: Session, evidence: EraEvidence): Promise<Exchange> | false {
  const name = absentToolName(evidence)
  const overrides = { headers: { 'mcp-name': `${name}_other` } }
  const offers = (list: ListName): boolean => declares(evidence.capabilities, list)
  if (offers('tools')) return session.request('tools/call', { name, arguments: {} }, overrides)
  if (offers('prompts')) return session.request('prompts/get', { name }, overrides)
  return offers('resources') && session.request('resources/read', { uri: NO_SUCH_URI }, overrides)
}

function modernHttpRequests(session: Session, evidence: EraEvidence): Promise<void> {
  const method = ordinaryMethod(evidence)
  const withHeaders = (headers: RequestOverrides['headers']): Promise<Exchange> =>
    session.request(method, {}, { headers })
  return record(evidence, {
    foreignOrigin: session.request('server/discover', {}, { headers: { origin: FOREIGN_ORIGIN } }),
    headerMismatch: withHeaders({ 'mcp-method': 'prompts/list' }),
    noMethodHeader: withHeaders({ 'mcp-method': null }),
    nameMismatch: sendWrongName(session, evidence),
    versionMismatch: session.request(method, modernParams({}, FUTURE_VERSION)),
    // A dual-era server may take a request without this header for one of 2025-03-26.
    noVersionHeader: !evidence.dual && withHeaders({ 'mcp-protocol-version': null }),
    staleSession: !evidence.dual && withHeaders({ 'mcp-session-id': NO_SUCH_NAME }),
  })
}

async function modernRequests(run: Run, session: Session, evidence: EraEvidence): Promise<void> {
  const method = ordinaryMethod(evidence)
  const withoutCapabilities: JsonObject = { _meta: { 'io.modelcontextprotocol/protocolVersion': MODERN } }
  const toolCount = evidence.lists.tools?.items.length ?? 0
  const opening = resultOf(evidence.handshake) ? 'server/discover' : method
  const asHost = sendHostHandshakes(evidence, (capabilities) =>
    session.request(opening, modernParams({}, MODERN, capabilities)),
  )
  await record(evidence, {
    toolsAgain: toolCount > 1 && session.request('tools/list'),
    unknownVersion: session.post(rpcRequest(7001, method, modernParams({}, FUTURE_VERSION)), {
      headers: { 'mcp-protocol-version': FUTURE_VERSION },
    }),
    // A dual-era server may take a request with no _meta at all for a legacy one.
    missingMeta: session.post(rpcRequest(7002, method, evidence.dual ? withoutCapabilities : {})),
    listen: session.request(
      'subscriptions/listen',
      { notifications: { toolsListChanged: true } },
      { firstMessage: true, timeout: shortTimeout(run, evidence.handshake) },
    ),
  })
  await asHost
}

async function legacyRequests(client: StreamableClient, main: StreamableSession, evidence: EraEvidence): Promise<void> {
  const { url, sessionId } = main.address
  const legacySession = client.session({ era: 'legacy', url })
  const initialize = (version: string, headers = {}): Promise<Exchange> =>
    legacySession.request('initialize', initializeParams(version), { headers })
  const disruptive = sessionId
    ? probeSecondSession(client, initialize(evidence.version), sessionId, evidence)
    : sendDisruptive(client.http, main, evidence)
  const foreignOrigin = initialize(evidence.version, { origin: FOREIGN_ORIGIN })
  const asHost = sendHostHandshakes(evidence, (capabilities) =>
    legacySession.request('initialize', hostParams(evidence, capabilities)),
  )
  const ownOrigin = async (): Promise<Exchange | undefined> =>
    isSuccess(await foreignOrigin)
      ? undefined
      : initialize(evidence.version, { origin: client.http.credentials.url.origin })
  await record(evidence, {
    foreignOrigin,
    ownOrigin: sessionId !== undefined && ownOrigin(),
    unknownVersion: initialize(NO_SUCH_VERSION),
    noSession:
      sessionId !== undefined &&
      main.request(ordinaryMethod(evidence), undefined, { headers: { 'mcp-session-id': null } }),
  })
  await Promise.all([disruptive, asHost])
}

/** The requests that may end a session. They go to a second one where the server has sessions. */
async function sendDisruptive(http: HttpClient, session: StreamableSession, evidence: EraEvidence): Promise<void> {
  const headers = { 'mcp-protocol-version': NO_SUCH_VERSION }
  await record(evidence, {
    unknownVersionHeader:
      evidence.revision >= '2025-06-18' && session.request(ordinaryMethod(evidence), undefined, { headers }),
    getStream: session.openStream(shortTimeout(http, evidence.handshake)),
  })
}

async function probeSecondSession(
  client: StreamableClient,
  handshake: Promise<Exchange>,
  mainId: string,
  evidence: EraEvidence,
): Promise<void> {
  evidence.complianceRequests.secondHandshake = await handshake
  const facts = legacyFacts(evidence.complianceRequests.secondHandshake)
  const second = facts && {
    facts: { ...facts, transport: evidence.transport },
    session: httpSessionAfter(client, facts),
  }
  // Under the same id it would be the session that the rest of the run is using.
  if (!second || (second.session.address.sessionId ?? mainId) === mainId) return
  await sendInitialized(client.http, second)
  await sendDisruptive(client.http, second.session, evidence)
  const ending = await second.session.close()
  if (!ending) return
  evidence.complianceRequests.endSession = ending
  if (!isSuccess(ending) && statusOf(ending) !== 405) return
  const headers = isSuccess(ending) ? undefined : { 'mcp-session-id': '00000000-0000-4000-8000-000000000000' }
  await record(evidence, { deadSession: second.session.request(ordinaryMethod(evidence), undefined, { headers }) })
}

/** Many HTTP+SSE servers serve only their newest stream, so these run in turn, after the first one is closed. */
export async function runSpareSseSessions(http: HttpClient, evidence: EraEvidence): Promise<void> {
  const timeout = shortTimeout(http, evidence.handshake)
  await sendHostHandshakes(evidence, async (capabilities) => {
    const { opening, session } = await openSseSession(http, timeout)
    if (!session) return opening
    const exchange = await session.request('initialize', hostParams(evidence, capabilities))
    await session.close()
    return exchange
  })
  const { opened, last } = await openOverSse(http, timeout, NO_SUCH_VERSION)
  evidence.complianceRequests.unknownVersion = last
  const second = opened ?? (await openOverSse(http, timeout)).opened
  if (!second) return
  await sendInitialized(http, second)
  await record(evidence, {
    foreignOrigin: second.session.request('ping', undefined, { headers: { origin: FOREIGN_ORIGIN } }),
  })
  await second.session.close()
}
