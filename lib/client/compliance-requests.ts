import { dig, type JsonObject } from '../base/json/value.ts'
import type { Suite } from '../model/compliance.ts'
import { type ComplianceRequestName, type EraEvidence, LIST_METHODS, NO_SUCH_VERSION } from '../model/evidence.ts'
import { type Exchange, isSuccess, resultOf, statusOf } from '../model/exchange.ts'
import { declares, LIST_NAMES } from '../model/report.ts'
import { MODERN } from '../model/revisions.ts'
import { openOverSse } from './connect.ts'
import { type Connector, type Run, shortTimeout } from './connector.ts'
import { legacyFacts } from './era.ts'
import type { HttpClient } from './http/client.ts'
import { initializeParams, modernParams, rpcRequest } from './http/jsonrpc.ts'
import { httpSessionAfter } from './http-connector.ts'
import { sendInitialized } from './lists.ts'
import type { Session } from './session.ts'
import type { StreamableClient, StreamableSession } from './streamable-client.ts'

type ComplianceRequests = Partial<Record<ComplianceRequestName, Promise<Exchange | undefined> | false>>

const NO_SUCH_NAME = 'mcp_lookout_no_such_name'
const FOREIGN_ORIGIN = 'https://mcp-lookout.invalid'
const NOT_JSON = '{"jsonrpc":"2.0","id":'
const NOT_A_REQUEST = '{"jsonrpc":"1.0","id":7000}'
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
    unknownResource:
      declares(capabilities, 'resources') &&
      session.request('resources/read', { uri: 'mcp-lookout://no-such-resource' }),
    unknownPrompt: declares(capabilities, 'prompts') && session.request('prompts/get', { name: NO_SUCH_NAME }),
  })
  await Promise.all([core, ...ofEra, shared])
}

function modernHttpRequests(session: Session, evidence: EraEvidence): Promise<void> {
  const method = ordinaryMethod(evidence)
  const headers = { 'mcp-method': method }
  return record(evidence, {
    notJson: session.post(NOT_JSON, { headers }),
    notRequest: session.post(NOT_A_REQUEST, { headers }),
    foreignOrigin: session.request('server/discover', {}, { headers: { origin: FOREIGN_ORIGIN } }),
    headerMismatch: session.request(method, {}, { headers: { 'mcp-method': 'prompts/list' } }),
    staleSession: !evidence.dual && session.request(method, {}, { headers: { 'mcp-session-id': NO_SUCH_NAME } }),
  })
}

function modernRequests(run: Run, session: Session, evidence: EraEvidence): Promise<void> {
  const method = ordinaryMethod(evidence)
  const withoutCapabilities: JsonObject = { _meta: { 'io.modelcontextprotocol/protocolVersion': MODERN } }
  const toolCount = evidence.lists.tools?.items.length ?? 0
  return record(evidence, {
    toolsAgain: toolCount > 1 && session.request('tools/list'),
    unknownVersion: session.post(rpcRequest(7001, method, modernParams({}, NO_SUCH_VERSION)), {
      headers: { 'mcp-protocol-version': NO_SUCH_VERSION },
    }),
    // A dual-era server may take a request with no _meta at all for a legacy one.
    missingMeta: session.post(rpcRequest(7002, method, evidence.dual ? withoutCapabilities : {})),
    listen: session.request(
      'subscriptions/listen',
      { notifications: { toolsListChanged: true } },
      { firstMessage: true, timeout: shortTimeout(run, evidence.handshake) },
    ),
  })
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
  await disruptive
}

/** The requests that may end a session. They go to a second one where the server has sessions. */
async function sendDisruptive(http: HttpClient, session: StreamableSession, evidence: EraEvidence): Promise<void> {
  const headers = { 'mcp-protocol-version': NO_SUCH_VERSION }
  await record(evidence, {
    unknownVersionHeader:
      evidence.revision >= '2025-06-18' && session.request(ordinaryMethod(evidence), undefined, { headers }),
    getStream: session.openStream(shortTimeout(http, evidence.handshake)),
  })
  await sendMalformed(http, session, evidence)
}

/** Malformed requests come last in their session, since they are the likeliest to end it. */
function sendMalformed(run: Run, session: Session, evidence: EraEvidence): Promise<void> {
  const overrides = { timeout: shortTimeout(run, evidence.handshake) }
  return record(evidence, {
    notRequest: session.post(NOT_A_REQUEST, overrides),
    notJson: session.post(NOT_JSON, overrides),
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

/** Many HTTP+SSE servers serve only their newest stream, so this runs after the first one is closed. */
export async function runSecondSseSession(http: HttpClient, evidence: EraEvidence): Promise<void> {
  const { opened, last } = await openOverSse(http, shortTimeout(http, evidence.handshake), NO_SUCH_VERSION)
  evidence.complianceRequests.unknownVersion = last
  const second = opened ?? (await openOverSse(http, shortTimeout(http, evidence.handshake))).opened
  if (!second) return
  await sendInitialized(http, second)
  await record(evidence, {
    foreignOrigin: second.session.request('ping', undefined, { headers: { origin: FOREIGN_ORIGIN } }),
  })
  await sendMalformed(http, second.session, evidence)
  await second.session.close()
}
