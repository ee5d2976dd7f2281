import * as z from 'zod'
import { DiffSchema, ImpactSchema } from '../compare/schemas.ts'
import type { Report } from '../model/report.ts'
import { FindingSchema, StateSchema, VerdictSchema } from '../model/schemas.ts'
import { MonitorChangeSchema } from './change.ts'
import type { Movement, UnstableField } from './check/quiet/records.ts'
import type { MonitorOAuth } from './grant/records.ts'
import { DEGRADED_REASONS, type DegradedReason } from './health.ts'
import type { Approval, CurrentVersion, Totals, VersionLog } from './history/records.ts'
import type { PlainSettings } from './settings.ts'
import type { Webhook } from './webhooks/records.ts'

export const FORMAT_VERSION = 1
export const MONITOR_ID = /^mon_[0-9a-f]{24}$/

const text = z.string().nullable()

export interface Versioned {
  formatVersion: typeof FORMAT_VERSION
}

export interface ServerAddress {
  endpoint: string
  headers: Record<string, string>
}

/** A monitor's settings, as its owner gave them. A check never writes this record. */
export interface Monitor extends Versioned, PlainSettings {
  id: string
  tokenHash: string
  /** The URL, with its credentials masked. */
  endpoint: string
  headerNames: string[]
  /** The `ServerAddress`, encrypted. Null when it has no credentials, so that `endpoint` says it all. */
  sealed: string | null
  oauth?: MonitorOAuth
  webhooks: Webhook[]
  /** Goes up when the endpoint or the names of the headers change, or a grant comes or goes. Reads from before cannot be compared with reads from after. */
  targetVersion: number
  /** Goes up when `probe`, `probeTools` or `targets` change. Verdicts from before cannot be compared. */
  policyVersion: number
  /** The owner's last approval. */
  approved?: Approval
  createdAt: string
  updatedAt: string
}

export const ReasonSchema = z.enum(DEGRADED_REASONS)

/** Why a monitor's silence cannot be trusted, although its server is not down. */
const DegradationSchema = z.object({
  reason: ReasonSchema,
  since: z.string().describe('When the first check that met it began.'),
  message: z.string(),
})
export type Degradation = z.infer<typeof DegradationSchema>

/** Checks in a row that met the same trouble. */
export interface Streak {
  reason: DegradedReason
  /** The list or the tool, where a reason can hold for several. */
  subject?: string
  checks: number
  since: number
}

/** The state of the server that subscribers have been told of. It is written only when it changes, so a stale read cannot undo an event. */
export interface Baseline extends Versioned {
  /** Goes up with every event, whose id is made from it. */
  revision: number
  targetVersion: number
  /** The policy version behind the verdict. Null if a routine or a throttled check gave it, so that it is provisional. */
  policyVersion: number | null
  /** The merged snapshot. Null until the server has answered once. */
  report: Report | null
  /** Set from `server.down` to `server.recovered`. */
  downSince: string | null
  /** Set from `server.degraded` to `server.restored`. */
  degraded?: Degradation
  /** The reasons that `server.degraded` has given in that time. */
  announced?: DegradedReason[]
  /** When each of the latest outages began, oldest first. They tell a server that is flapping. */
  outages?: number[]
  /** When a server that has never let us in lately went from paywall to login, or back. */
  accessMoves?: number[]
  /** The time of the last `server.changed`. */
  changedAt?: string
  /** The `rulesStamp()` of the release that last checked the server. */
  rules?: string
  /** The tools that the verdict does not cover yet, since the check that started it did not get to them. */
  unjudged?: string[]
  unstable: UnstableField[]
  movement?: Movement
  log?: VersionLog
}

/** The record that every check rewrites. Losing a write costs a repeated check at worst. Times are in epoch milliseconds. */
export interface CheckState extends Versioned {
  /** The baseline's revision, as of this write. */
  revision: number
  targetVersion: number
  /** When the last check that counted began. */
  checkedAt: number | null
  /** No check runs before this time, which comes from `Retry-After` or from a check that could not be done. */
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
  /** The troubles that the latest checks met. */
  streaks?: Streak[]
  /** The tool that the last check had no time for, in each kind of check. The next of that kind begins with it. */
  resumeAt?: Partial<Record<CheckRecord['kind'], string>> & { repeated?: true }
  /** A digest of the errors and warnings that were last seen. A routine check that sees others calls for a full one. */
  findingsDigest: string | null
  /** A digest of changes that the server gave us no time to read again. The next check is their second read. */
  sighted: string | null
  /** A digest of the quiet moves that the last check saw, and did not write the baseline for. */
  drift?: string
  version?: CurrentVersion
  totals?: Totals
  status: z.infer<typeof StatusSchema>
}

/** All that a badge or a list needs, so that neither opens the snapshot. */
export const StatusSchema = z.object({
  state: StateSchema.nullable().describe('Of the last check.'),
  /** The baseline's verdict while the server is up, and otherwise the last check's. */
  verdict: VerdictSchema.nullable(),
  tools: z.number().nullable(),
  downSince: text.describe('Set from `server.down` to `server.recovered`.'),
  problem: text.describe("Why this instance could not do the last check. Never the server's fault."),
  degraded: DegradationSchema.optional().describe('Present from `server.degraded` to `server.restored`.'),
  changedAt: text.optional(),
  unwatchedPrices: z.array(z.string()).optional(),
})

export const CheckSchema = z
  .object({
    at: z.string(),
    kind: z.enum(['routine', 'full']),
    state: StateSchema,
    verdict: VerdictSchema,
    latencyMs: z.number().nullable(),
    requests: z.number(),
    partial: z.boolean().describe('A list or a known price could not be read, and kept its last seen value.'),
    events: z.number(),
    degraded: ReasonSchema.optional().describe('Why the monitor was degraded after this check, which is no uptime.'),
  })
  .meta({ id: 'Check' })
export type CheckRecord = z.infer<typeof CheckSchema>

const AboutSchema = z.object({ monitorId: z.string(), name: z.string(), endpoint: z.string() })

function eventSchema<const Type extends string, Data extends z.ZodRawShape>(type: Type, data: Data) {
  const envelope = { formatVersion: z.literal(FORMAT_VERSION), id: z.string(), timestamp: z.string() }
  return z.object({ ...envelope, type: z.literal(type), data: z.object({ ...AboutSchema.shape, ...data }) })
}

export const EventSchema = z
  .discriminatedUnion('type', [
    eventSchema('server.changed', {
      impact: ImpactSchema,
      changes: z.array(MonitorChangeSchema),
      diff: DiffSchema,
      truncated: z.literal(true).optional().describe('Too long: it holds the worst changes, and an empty diff.'),
    }),
    eventSchema('server.down', { state: StateSchema, since: z.string(), failures: z.number(), reason: text }),
    eventSchema('server.recovered', { state: StateSchema, since: z.string(), downtimeSeconds: z.number() }),
    eventSchema('server.degraded', DegradationSchema.shape),
    eventSchema('server.restored', { reason: ReasonSchema, since: z.string(), degradedSeconds: z.number() }),
    eventSchema('verdict.changed', { before: VerdictSchema, after: VerdictSchema, findings: z.array(FindingSchema) }),
    eventSchema('webhook.test', {}),
  ])
  .meta({ id: 'Event' })
export type MonitorEvent = z.infer<typeof EventSchema>

/** An event's type and its own data, without the envelope and the fields about the monitor. */
export type EventContent<Event = MonitorEvent> = Event extends MonitorEvent
  ? { type: Event['type']; data: Omit<Event['data'], keyof typeof AboutSchema.shape> }
  : never
