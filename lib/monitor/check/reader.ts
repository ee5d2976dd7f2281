import { inspectServer } from '../../engine/inspect-server.ts'
import type { Report } from '../../model/report.ts'
import { CutShort } from '../errors.ts'
import type { Monitor, ServerAddress } from '../records.ts'
import type { Service } from '../service.ts'
import { isFailure, wasThrottled } from './coverage.ts'

/** The deadline for all the reads of one check. It is shorter than a lease. */
const CHECK_MS = 150_000
const HOUR_MS = 3_600_000

/** The reads of one check. Each throws `CutShort` rather than give a report that must not count. */
export interface Reader {
  /** Reads everything: compliance, and every tool that the policy allows. */
  full(): Promise<Report>
  /** Reads the handshake, the lists, and the prices of these tools (by default, of all that the policy allows). */
  light(tools?: string[]): Promise<Report>
  requests: number
  /** Whether any read so far was told to slow down. */
  throttled: boolean
  /** The time that any read's `Retry-After` asks us to wait for, or 0. */
  notBefore: number
}

export async function addressOf(service: Service, monitor: Monitor): Promise<ServerAddress> {
  if (monitor.sealed === null) return { endpoint: monitor.endpoint, headers: {} }
  return service.vault.open<ServerAddress>(monitor.id, monitor.sealed)
}

/** The wait that `Retry-After` asks for. A failing server's is capped lower, or it could delay the news of its outage. */
function retryAfterMs(read: Report): number {
  return Math.min((read.retryAfterSeconds ?? 0) * 1000, isFailure(read) ? HOUR_MS : 24 * HOUR_MS)
}

export function createReader(service: Service, monitor: Monitor, concurrency?: number): Reader {
  const signal = AbortSignal.timeout(CHECK_MS)
  const { probe, probeTools, targets } = monitor
  const policy = { probe: probe ?? undefined, probeTools, targets: targets.length > 0 ? targets : undefined }
  const options = { ...service.http, ...policy, lint: true, concurrency, signal }
  const read = async (depth: { compliance: boolean; onlyTools?: string[] }): Promise<Report> => {
    const address = await addressOf(service, monitor)
    const { report, requests, cutShort } = await inspectServer({ ...options, ...address, ...depth })
    if (cutShort) throw new CutShort()
    reader.requests += requests
    reader.throttled ||= wasThrottled(report)
    if (report.retryAfterSeconds) reader.notBefore = Math.max(reader.notBefore, service.now() + retryAfterMs(report))
    return report
  }
  const reader: Reader = {
    full: () => read({ compliance: true }),
    light: (onlyTools) => read({ compliance: false, onlyTools }),
    requests: 0,
    throttled: false,
    notBefore: 0,
  }
  return reader
}
