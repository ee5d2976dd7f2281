import { dig, type JsonObject } from '../base/json/value.ts'
import type { Compliance } from './compliance.ts'
import type { Finding, Verdict } from './finding.ts'
import { STATES, type State } from './state.ts'
import type { Tokens } from './tokens.ts'

export { STATES, type State }

export const LIST_NAMES = ['tools', 'resources', 'resourceTemplates', 'prompts'] as const
export type ListName = (typeof LIST_NAMES)[number]

export interface Categories {
  isReachable: boolean
  supportsMcp: boolean
  hasTools: boolean
  hasResources: boolean
  hasPrompts: boolean
  supportsX402: boolean
  hasValidPaymentRequirements: boolean
  supportsExactScheme: boolean
  supportsEvm: boolean
  supportsSolana: boolean
  supportsTasks: boolean
  supportsMcpApps: boolean
}

/** The terms of one offer under version 2's field names. A field of the wrong type is null. */
export interface PaymentTerms {
  scheme: string | null
  amount: string | null
  asset: string | null
  payTo: string | null
  maxTimeoutSeconds: number | null
  extra: JsonObject | null
}

export interface PaymentOption extends PaymentTerms {
  /** As the server wrote it: a CAIP-2 id, or a version 1 name. */
  network: string | null
  /** False if the option has an error finding. */
  valid: boolean
  /** Such as "0.01 USDC on Base". */
  price: string
}

export interface ToolPayment {
  x402Version: number | null
  resource: unknown
  networks: string[]
  /** Every offer. One network can have several. */
  options: PaymentOption[]
  /** The first offer of each network. */
  byNetwork: Record<string, PaymentTerms>
}

export type Offers = Pick<ToolPayment, 'options'>

export interface X402Entries {
  version: number | null
  /** Each payment request as it arrived. A payment request for the whole endpoint has the tool name `*`. */
  restrictedCalls: { toolName: string; paymentRequired: unknown }[]
  paymentOptions: PaymentOption[]
  networks: string[]
  schemes: string[]
  perTool: Record<string, ToolPayment>
}

export interface Entries {
  /** With its credentials masked. */
  endpoint: string
  serverName: string | null
  serverVersion: string | null
  serverDescription: string | null
  protocolVersion: string | null
  capabilities: JsonObject
  instructions: string | null
  /** The entries of each list as the server sent them, malformed objects included. */
  tools: JsonObject[]
  resources: JsonObject[]
  prompts: JsonObject[]
  x402: X402Entries
  latency: { ping: number | null; listTools: number | null }
  timestamp: string
}

/** Null and empty when no handshake succeeded. */
export interface Protocol {
  transport: 'streamable-http' | 'sse' | 'stdio' | null
  era: 'legacy' | 'modern' | 'dual' | null
  /** The revisions that the server advertised or negotiated, newest first. */
  versions: string[]
  /** An era whose handshake got no clear answer, such as a timeout. The server may speak it too. */
  unconfirmedEra?: 'legacy' | 'modern'
}

export interface AuthorizationServer {
  /** As the resource metadata names it. */
  url: string
  /** Null if no metadata was found, as is each field below that it does not give. */
  metadataUrl: string | null
  issuer: string | null
  authorizationEndpoint: string | null
  tokenEndpoint: string | null
  registrationEndpoint: string | null
  supportsPkceS256: boolean
  supportsClientIdMetadata: boolean
}

export interface Auth {
  /** Whether there is any sign of OAuth. Without one, the server probably wants an API key. */
  oauth: boolean
  /** The `WWW-Authenticate` header. */
  challenge: string | null
  resourceMetadataUrl: string | null
  resource: string | null
  scopes: string[]
  authorizationServers: AuthorizationServer[]
  /** False if a metadata request got no clear answer, so that what is null here may still exist. */
  complete: boolean
}

export interface ToolNote {
  name: string
  reason: string
}

export interface SkippedTool extends ToolNote {
  /** True if the tool states or advertises a price. */
  priced?: boolean
}

export interface Coverage {
  /** Whether each list was read to its end. A list whose capability is not declared is complete and empty. */
  complete: Record<ListName, boolean>
  /** The tools that were called. */
  probed: string[]
  /** The tools that were not. Their price is unknown. */
  skipped: SkippedTool[]
  /** How to include a skipped tool. Present when there is one. */
  hint?: string
  /** Called tools that gave neither a payment request nor a successful result. Their price is unknown too. */
  inconclusive: ToolNote[]
  /** The names of the credentials that were sent, such as `header authorization`. Lists may differ by caller. */
  credentials: string[]
}

/** What `McpServerValidator.start()` gives. */
export interface Snapshot {
  formatVersion: 1
  /** True when there are no findings at all. */
  status: boolean
  verdict: Verdict
  state: State
  findings: Finding[]
  categories: Categories
  entries: Entries
  protocol: Protocol
  auth: Auth | null
  resourceTemplates: JsonObject[]
  coverage: Coverage
  /** The tools that charge through MPP, by name. Absent if there are none. */
  mpp?: Record<string, Offers>
  /** How long a server that answered 429 or 503 asked us to stay away. */
  retryAfterSeconds?: number
  /** The estimated size of the tools. A report that an earlier release saved has none. */
  tokens?: Tokens
}

export interface Report extends Snapshot {
  /** The `full` suite. Absent from `McpServerValidator.start()`. */
  compliance?: Compliance
  /** The provider and host profiles that the tools were linted against. */
  targets?: string[]
}

export function declares(capabilities: JsonObject, name: ListName): boolean {
  return Boolean(dig(capabilities, name === 'resourceTemplates' ? 'resources' : name))
}

/** The offers of each paid tool, whether it charges through x402 or MPP. */
export function offersByTool({ entries, mpp }: Pick<Snapshot, 'entries' | 'mpp'>): Map<string, Offers> {
  return new Map(Object.entries({ ...mpp, ...entries.x402.perTool }))
}
