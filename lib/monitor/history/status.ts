import type { CheckState, Monitor } from '../records.ts'
import type { Approval, VersionLog } from './records.ts'
import type { HistoryStatus } from './schemas.ts'
import { recentUptime } from './totals.ts'

export function standingApproval(
  { approved }: Pick<Monitor, 'approved'>,
  log: Pick<VersionLog, 'first'> | undefined,
): Approval | undefined {
  return approved ?? log?.first
}

export function isCovered(
  version: { id: string | null; like?: string },
  approval: Pick<Approval, 'version' | 'covers'> | undefined,
): boolean {
  if (!approval) return false
  return version.id === approval.version || version.like === approval.version || version.id === approval.covers
}

export function historyStatus(monitor: Monitor, state: CheckState | undefined, now: number): HistoryStatus {
  const current = state?.targetVersion === monitor.targetVersion ? state.version : undefined
  const approval = standingApproval(monitor, state?.version)
  return {
    version: current?.id ?? null,
    approved: monitor.approval && current?.id ? isCovered(current, approval) : null,
    approvedVersion: approval?.version ?? null,
    approvedAt: approval?.at ?? null,
    uptime: recentUptime(state?.totals, now),
  }
}
