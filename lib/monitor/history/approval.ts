import type { Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import { type Approval, KEPT, type Version } from './records.ts'
import { versionIn } from './version-log.ts'
import { openVersions, versionNamed } from './versions.ts'

/** Logs an approval, and gives the settings that hold it. The caller saves them. */
async function approving({ store, now }: Service, monitor: Monitor, { id, like }: Version): Promise<Monitor> {
  const approved: Approval = { version: id, like, at: new Date(now()).toISOString() }
  const earlier = monitor.approved ? await store.history.approvals(monitor.id) : []
  await store.history.putApprovals(monitor.id, [approved, ...earlier].slice(0, KEPT.approvals))
  return { ...monitor, approved }
}

/** The settings with this version approved, whether or not the server is still at it. */
export async function withApproved(service: Service, monitor: Monitor, id: string): Promise<Monitor> {
  return approving(service, monitor, versionNamed(await openVersions(service.store, monitor), id))
}

/** Turning `approval` on approves the server as it is. One that has not been seen yet is approved when it first is. */
export async function withCurrentApproved(service: Service, monitor: Monitor): Promise<Monitor> {
  const { log, current } = await openVersions(service.store, monitor)
  const version = versionIn(log, current)
  return version ? approving(service, monitor, version) : monitor
}
