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

/** The version that stands for all those that share an approval with this one. */
export function originalOf(one: Approval | { id: string | null; like?: string }): string | null {
  return one.like ?? ('id' in one ? one.id : one.version)
}

export function historyStatus(monitor: Monitor, state: CheckState | undefined, now: number): HistoryStatus {
  const current = state?.targetVersion === monitor.targetVersion ? state.version : undefined
  const approval = standingApproval(monitor, state?.version)
  return {
    version: current?.id ?? null,
    approved: monitor.approval && current?.id ? !!approval && originalOf(approval) === originalOf(current) : null,
    approvedVersion: approval?.version ?? null,
    approvedAt: approval?.at ?? null,
    uptime: recentUptime(state?.totals, now),
  }
}
