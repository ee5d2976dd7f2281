import { inspectServer } from '../../engine/inspect-server.ts'
import type { Report } from '../../model/report.ts'
import type { Monitor, Target } from '../records.ts'
import type { Service } from '../service.ts'
import { wasThrottled } from './coverage.ts'
import { retryAfterMs } from './outage.ts'

/** All the reads of one check end within this, which is less than a lease. */
const CHECK_MS = 150_000

/** Our own time or subrequests ran out. It says nothing about the server. */
export class CutShort extends Error {
  override name = 'CutShort'
  override message = 'This instance ran out of time or subrequests (MAX_SUBREQUESTS) before the check was over.'
}

/** The reads of one check. Each throws `CutShort` rather than give a report that must not count. */
export interface Reader {
  /** Compliance, and every tool that the policy allows. */
  full(): Promise<Report>
  /** The handshake, the lists, and those of the policy's tools that are named, or else all of them. */
  light(tools?: string[]): Promise<Report>
  requests(): number
  /** Whether any read so far was told to slow down. */
  throttled(): boolean
  /** The time that any read's `Retry-After` asks us to wait for, or 0. */
  notBefore(): number
}

export async function targetOf(service: Service, monitor: Monitor): Promise<Target> {
  if (monitor.sealed === null) return { endpoint: monitor.endpoint, headers: {} }
  return service.vault.open<Target>(monitor.id, monitor.sealed)
}

export function createReader(service: Service, monitor: Monitor, concurrency?: number): Reader {
  const signal = AbortSignal.timeout(CHECK_MS)
  const { probe, probeTools, targets } = monitor
  const policy = { probe: probe ?? undefined, probeTools, targets: targets.length > 0 ? targets : undefined }
  let requests = 0
  let throttled = false
  let notBefore = 0
  const read = async (depth: { compliance: boolean; onlyTools?: string[] }): Promise<Report> => {
    const target = await targetOf(service, monitor)
    const outcome = await inspectServer({
      ...service.wire,
      ...target,
      ...policy,
      ...depth,
      lint: true,
      concurrency,
      signal,
    })
    if (outcome.cutShort) throw new CutShort()
    const { report } = outcome
    requests += outcome.requests
    throttled ||= wasThrottled(report)
    if (report.retryAfterSeconds) notBefore = Math.max(notBefore, service.now() + retryAfterMs(report))
    return report
  }
  return {
    full: () => read({ compliance: true }),
    light: (onlyTools) => read({ compliance: false, onlyTools }),
    requests: () => requests,
    throttled: () => throttled,
    notBefore: () => notBefore,
  }
}
