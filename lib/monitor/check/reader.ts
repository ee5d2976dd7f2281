import { sameJson } from '../../base/json/equal.ts'
import { HOUR_MS } from '../../base/time.ts'
import { createBearer } from '../../client/grant/bearer.ts'
import type { Bearer } from '../../client/http/bearer.ts'
import { type Inspection, inspectServer } from '../../engine/inspect-server.ts'
import { offersByTool, type Report } from '../../model/report.ts'
import { CutShort } from '../errors.ts'
import { grantStoreOf } from '../grant/keep.ts'
import type { Monitor, ServerAddress } from '../records.ts'
import type { Service } from '../service.ts'
import { isFailure, paidTools, pricedTools, wasThrottled } from './coverage.ts'

/** The deadline for all the reads of one check. It is shorter than a lease. */
const CHECK_MS = 150_000

type Depth = { compliance: boolean; onlyTools?: string[] }

/** The reads of one check. Each throws `CutShort` rather than give a report that must not count. */
export interface ServerReader {
  /** Reads everything: compliance, and every tool that the policy allows. */
  full(): Promise<Report>
  /**
   * Reads the handshake, the lists, and the prices of these tools (by default, of all that the policy allows). Once a
   * read has had no time for them all, it leaves out those that no read has shown to differ from the baseline.
   */
  light(tools?: string[]): Promise<Report>
  /** Makes the first read of a routine check, for another reader to go on from. */
  begin(tools?: string[]): Promise<Inspection>
  /** What the check's first read knows besides its report. */
  first: Pick<Inspection, 'unfinished' | 'handshakeMs'>
  requests: number
  /** Whether any read so far was told to slow down. */
  throttled: boolean
  /** The time that any read's `Retry-After` asks us to wait for, or 0. */
  notBefore: number
}

export async function serverAddressOf(service: Service, monitor: Monitor): Promise<ServerAddress> {
  if (monitor.sealed === null) return { endpoint: monitor.endpoint, headers: {} }
  return service.vault.open<ServerAddress>(monitor.id, monitor.sealed)
}

/** The wait that `Retry-After` asks for. A failing server's is capped lower, or it could delay the news of its outage. */
function retryAfterMs(read: Report): number {
  return Math.min((read.retryAfterSeconds ?? 0) * 1000, isFailure(read) ? HOUR_MS : 24 * HOUR_MS)
}

/** The tools whose payment request, or lack of one, a read shows to be other than the baseline's. */
function repriced(base: Report, read: Report): string[] {
  const [before, after] = [base, read].map(offersByTool)
  return [...pricedTools(read)].filter((name) => !sameJson(before?.get(name) ?? null, after?.get(name) ?? null))
}

export interface ReaderOptions {
  concurrency?: number
  /** The tool that each read calls first. */
  startAt?: string
  base?: Report | null
  /** The first read, if another reader has made it. */
  begun?: Promise<Inspection>
}

export function createReader(
  service: Service,
  monitor: Monitor,
  { concurrency, startAt, base, begun }: ReaderOptions = {},
): ServerReader {
  const signal = AbortSignal.timeout(CHECK_MS)
  const { probe, probeTools, targets } = monitor
  const policy = { probe: probe ?? undefined, probeTools, targets: targets.length > 0 ? targets : undefined }
  const timeout = monitor.timeout ?? service.http.timeout
  const options = { ...service.http, ...policy, lint: true, timeout, concurrency, startAt, signal }
  const steady = new Set(base ? paidTools(base) : [])
  const grantStore = grantStoreOf(service, monitor)
  // The reads of one check share their tokens, and ask once who the issuer is.
  let bearer: Bearer | undefined
  let reads = 0
  let isShortOfTime = false

  async function inspect(depth: Depth): Promise<Inspection> {
    const address = await serverAddressOf(service, monitor)
    bearer ??= grantStore && createBearer({ ...options, ...address }, grantStore)
    const forTokens = bearer?.requests() ?? 0
    const inspection = await inspectServer({
      ...options,
      ...address,
      ...depth,
      bearer,
      tokens: false,
    })
    if (inspection.cutShort) throw new CutShort()
    reader.requests += inspection.requests + (bearer?.requests() ?? 0) - forTokens
    return inspection
  }

  /** A handshake that times out is tried once more, since a server that had gone to sleep is awake by then. */
  async function inspectPatiently(depth: Depth): Promise<Inspection> {
    const first = await inspect(depth)
    if (!first.handshakeTimedOut || wasThrottled(first.report)) return first
    const second = await inspect(depth)
    return {
      ...second,
      requests: first.requests + second.requests,
      handshakeMs: first.handshakeMs + second.handshakeMs,
    }
  }

  async function read(depth: Depth): Promise<Report> {
    const earlier = reads === 0 ? await begun : undefined
    reader.requests += earlier?.requests ?? 0
    const { report, unfinished, handshakeMs } = earlier ?? (await inspectPatiently(depth))
    if (reads++ === 0) reader.first = { unfinished, handshakeMs }
    isShortOfTime ||= unfinished.length > 0
    for (const name of base ? repriced(base, report) : []) steady.delete(name)
    reader.throttled ||= wasThrottled(report)
    if (report.retryAfterSeconds) reader.notBefore = Math.max(reader.notBefore, service.now() + retryAfterMs(report))
    return report
  }

  const reader: ServerReader = {
    full: () => read({ compliance: true }),
    light: (tools) =>
      read({ compliance: false, onlyTools: isShortOfTime ? tools?.filter((name) => !steady.has(name)) : tools }),
    async begin(tools) {
      const inspection = await inspectPatiently({ compliance: false, onlyTools: tools })
      return { ...inspection, requests: reader.requests }
    },
    first: { unfinished: [], handshakeMs: 0 },
    requests: 0,
    throttled: false,
    notBefore: 0,
  }
  return reader
}
