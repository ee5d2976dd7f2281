import type { ProbePolicy } from '../client/policy.ts'
import type { Change, Diff, Impact } from '../compare/types.ts'
import type { Verdict } from '../model/finding.ts'
import type { Report, State } from '../model/report.ts'

export const FORMAT_VERSION = 1

export const WEBHOOK_FORMATS = ['json', 'slack', 'discord'] as const
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number]

interface Versioned {
  formatVersion: typeof FORMAT_VERSION
}

export interface Webhook {
  id: string
  /** A chat service's secret is the path of its URL, so the origin is all that is kept in the clear. */
  origin: string
  format: WebhookFormat
  minImpact: Impact
  /** `WebhookSecrets`, encrypted. */
  sealed: string
}

export interface WebhookSecrets {
  url: string
  secret: string
}

export interface ServerAddress {
  endpoint: string
  headers: Record<string, string>
}

export interface IgnoreRule {
  kind: string
  subject?: string
}

/** What the owner asked for. A check never writes it. */
export interface Monitor extends Versioned {
  id: string
  tokenHash: string
  name: string | null
  key: string | null
  /** With its credentials masked. */
  endpoint: string
  headerNames: string[]
  /** The `ServerAddress`, encrypted. Null when it has no credentials, so that `endpoint` says it all. */
  sealed: string | null
  intervalSeconds: number
  failureThreshold: number
  probe: ProbePolicy | null
  probeTools: string[]
  targets: string[]
  public: boolean
  paused: boolean
  watchResources: boolean
  ignore: IgnoreRule[]
  webhooks: Webhook[]
  /** Goes up when the endpoint or the headers change. Reads from before cannot be compared with reads from after. */
  targetVersion: number
  /** Goes up when `probe`, `probeTools` or `targets` change. Verdicts from before cannot be compared. */
  policyVersion: number
  createdAt: string
  updatedAt: string
}

/** A change that `compare` found, or one of the monitor's own two kinds. */
export type MonitorChange = Omit<Change, 'kind'> & { kind: string }

export interface UnstableField {
  /** How the field last differed. Its `after` is the latest value. */
  latest: MonitorChange
  /** The checks in a row that saw that value. */
  heldFor: number
}

/** What subscribers have been told. It is written only when it changes, so a stale read cannot undo an event. */
export interface Baseline extends Versioned {
  /** Goes up with every event, whose id is made from it. */
  revision: number
  targetVersion: number
  /** Of the check that gave the verdict. Null if that was a light or a throttled one, whose verdict is provisional. */
  policyVersion: number | null
  /** The merged snapshot. Null until the server has answered once. */
  report: Report | null
  /** Set from `server.down` to `server.recovered`. */
  downSince: string | null
  unstable: UnstableField[]
}

/** Rewritten by every check. Losing a write costs a repeated check at worst. Times are in epoch milliseconds. */
export interface CheckState extends Versioned {
  /** The baseline's, as of this write. */
  revision: number
  targetVersion: number
  /** When the last check that counted began. */
  checkedAt: number | null
  /** From `Retry-After`, or from a check that could not be done. */
  notBefore: number
  /** A check is a full one from this time on. */
  fullAt: number
  /** Set by a routine check that found a change. The full check that follows does not wait out a long interval. */
  followUp?: true
  /** A full check that does not fit our own limits is left out until this time. */
  noFullBefore: number
  /** Checks in a row that our own limits cut short. */
  cuts: number
  /** Checks in a row that found the server `down` or `not-mcp`, and when the first began. */
  failures: number
  failingSince: number | null
  /** A digest of the errors and warnings that were last seen. A routine check that sees others calls for a full one. */
  findingsDigest: string | null
  /** A digest of changes that the server gave us no time to read again. The next check is their second read. */
  sighted: string | null
  status: Status
}

/** All that a badge or a list needs, so that neither opens the snapshot. */
export interface Status {
  /** Of the last check. Null before the first. */
  state: State | null
  /** The baseline's while the server is up, and otherwise the last check's. */
  verdict: Verdict | null
  tools: number | null
  downSince: string | null
  /** Why we could not do or keep the last check. Never the server's fault. */
  problem: string | null
}

export interface CheckRecord {
  at: string
  kind: 'routine' | 'full'
  state: State
  verdict: Verdict
  latencyMs: number | null
  requests: number
  /** Whether a list or a known price could not be read. */
  partial: boolean
  events: number
}

export type EventContent =
  | {
      type: 'server.changed'
      data: { impact: Impact; changes: MonitorChange[]; diff: Diff; truncated?: true }
    }
  | { type: 'server.down'; data: { state: State; since: string; failures: number; reason: string | null } }
  | { type: 'server.recovered'; data: { state: State; since: string; downtimeSeconds: number } }
  | { type: 'verdict.changed'; data: { before: Verdict; after: Verdict; findings: Report['findings'] } }
  | { type: 'webhook.test'; data: object }

export type MonitorEvent = Versioned &
  EventContent & { id: string; timestamp: string; data: { monitorId: string; name: string; endpoint: string } }

export interface DeliveryRef {
  monitorId: string
  webhookId: string
  eventId: string
}

/** An event that a webhook has yet to accept. It carries the event, which may outlive its place in the history. */
export interface Delivery extends Versioned, DeliveryRef {
  event: MonitorEvent
  attempts: number
  dueAt: number
}

export interface Attempt extends Versioned, DeliveryRef {
  eventType: MonitorEvent['type']
  attempt: number
  at: string
  status: 'delivered' | 'retrying' | 'failed'
  httpStatus: number | null
  error: string | null
  nextAttemptAt: string | null
}
