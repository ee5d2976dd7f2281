import type { JsonObject } from '../base/json/value.ts'
import type { Conduct } from './conduct.ts'
import type { Exchange, HttpExchange } from './exchange.ts'
import type { GrantFailure } from './grant.ts'
import type { Death, ModernIncidents, SessionTrial } from './incidents.ts'
import type { ListName, ToolNote } from './report.ts'
import type { Revision } from './revisions.ts'
import type { Sample } from './sample.ts'
import type { ToolCall } from './tool-outcome.ts'

export type Era = 'legacy' | 'modern'
export const TRANSPORTS = ['streamable-http', 'sse', 'stdio'] as const
export type Transport = (typeof TRANSPORTS)[number]

export const LIST_METHODS: Record<ListName, string> = {
  tools: 'tools/list',
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
  prompts: 'prompts/list',
}

/** Why the reading of a list stopped. */
export type ListEnd = 'complete' | 'failed' | 'malformed' | 'cursor-repeats' | 'page-limit' | 'item-limit'

export interface Pages {
  /** The items as sent, whatever their shape, less those that an earlier page already gave. */
  items: unknown[]
  end: ListEnd
  /** How many entries an earlier page had already given. */
  repeats: number
}

export interface ListEvidence extends Pages {
  /** One for each page. */
  exchanges: [Exchange, ...Exchange[]]
}

/** The requests that the compliance check adds to those of an ordinary client. */
export type ComplianceRequestName =
  | 'unknownMethod'
  | 'unknownTool'
  | 'unknownResource'
  | 'unknownPrompt'
  | 'stringId'
  | 'invalidCursor'
  | 'notJson'
  | 'notRequest'
  | 'foreignOrigin'
  | 'ownOrigin'
  | 'unknownVersion'
  | 'unknownVersionHeader'
  | 'secondHandshake'
  | 'lastHandshake'
  | 'hostHandshake'
  | 'plainHandshake'
  | 'knownHandshake'
  | 'noSession'
  | 'getStream'
  | 'endSession'
  | 'deadSession'
  | 'toolsAgain'
  | 'headerMismatch'
  | 'nameMismatch'
  | 'versionMismatch'
  | 'noMethodHeader'
  | 'noVersionHeader'
  | 'missingMeta'
  | 'staleSession'
  | 'listen'

/** A version that no revision has had or will have. */
export const NO_SUCH_VERSION = '1999-01-01'

export interface Handshake {
  era: Era
  transport: Transport
  /** `initialize` or `server/discover`. */
  handshake: Exchange
  /** The version in use, as the server named it. */
  version: string
  /** The revision whose rules apply. */
  revision: Revision
  capabilities: JsonObject
  /** A refusal of the version that we offered first. */
  refusedOffer?: Exchange
  /** The `endpoint` event of the HTTP+SSE transport, and the request that opened its stream. */
  stream?: { opening: Exchange; endpointEvent: string }
}

/** All that one era of a server said. */
export interface EraEvidence extends Handshake {
  /** Whether the server speaks the other era too. */
  dual?: boolean
  /** Whether broken bodies were asked for. */
  malformed?: boolean
  incidents?: ModernIncidents
  initialized?: Exchange
  ping?: Exchange
  /** Only the lists that were asked for. */
  lists: Partial<Record<ListName, ListEvidence>>
  complianceRequests: Partial<Record<ComplianceRequestName, Exchange>>
}

/** The exchanges of the first attempt to connect. */
export interface Contact {
  /** The transport that was tried first. */
  transport: Transport
  initialize: Exchange
  discover: Exchange
  /** The exchange that best explains why no era could be opened. */
  decisive: Exchange
  /** Whether any answer came. */
  reachable: boolean
}

export interface MetadataSearch {
  /** The last one holds the document, if one was found. */
  attempts: HttpExchange[]
  document?: JsonObject
}

export interface OAuthEvidence {
  challenge: HttpExchange
  resource: MetadataSearch
  servers: (MetadataSearch & { issuer: string })[]
}

/** The evidence that one run gathered from a server. Rules judge it; nothing in it is a verdict. */
export interface Evidence {
  contact: Contact
  /** The first is the one that is snapshotted. Empty if no handshake succeeded. */
  eras: EraEvidence[]
  calls: ToolCall[]
  /** The replies to those calls, and the prompts, resources and views that were read. */
  samples?: Sample[]
  skipped: ToolNote[]
  /** Of the skipped tools, those that we would have called if the run had not stopped. */
  unsent?: { count: number; reason: string }
  /** The tools that may be called and that the run had no time or room to hear out, in the order of calling. */
  unfinished?: string[]
  /** The first 401 that a tool call got. */
  toolChallenge?: Exchange
  oauth?: OAuthEvidence
  /** Why the OAuth grant that we were given gave no token. */
  grantFailure?: GrantFailure
  /** Whether the run had a grant, and sent no token. */
  isGrantUnused?: boolean
  /** The first 429, after which nothing more was sent. */
  throttled?: Exchange
  death?: Death
  sessionTrial?: SessionTrial
  /** The first reply that was not UTF-8. */
  notUtf8?: Exchange
  /** A URL near the endpoint that does speak MCP. */
  suggestedUrl?: string
  /** Over stdio only. */
  conduct?: Conduct
}
