import type { Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import { isAlike } from './coverage.ts'
import { type Approval, KEPT } from './records.ts'
import { openVersions, storedVersion, versionNamed } from './versions.ts'

/** Logs an approval, and gives the settings that hold it. The caller saves them. */
async function approving({ store, now }: Service, monitor: Monitor, given: Omit<Approval, 'at'>): Promise<Monitor> {
  const approved: Approval = { ...given, at: new Date(now()).toISOString() }
  const earlier = monitor.approved ? await store.history.approvals(monitor.id) : []
  await store.history.putApprovals(monitor.id, [approved, ...earlier].slice(0, KEPT.approvals))
  return { ...monitor, approved }
}

/** The settings with this version approved, whether or not the server is still at it. */
export async function withApproved(service: Service, monitor: Monitor, id: string): Promise<Monitor> {
  const versions = await openVersions(service.store, monitor)
  const [{ baseline, current }, { id: version }] = [versions, versionNamed(versions, id)]
  if (!baseline || current === null || current === version) return approving(service, monitor, { version })
  const older = await storedVersion(service.store, monitor.id, version)
  const covers = older && isAlike(older, baseline, monitor) ? current : undefined
  return approving(service, monitor, { version, covers })
}

/** Turning `approval` on approves the server as it is. One that has not been seen yet is approved when it first is. */
export async function withCurrentApproved(service: Service, monitor: Monitor): Promise<Monitor> {
  const { current } = await openVersions(service.store, monitor)
  return current === null ? monitor : approving(service, monitor, { version: current })
}
