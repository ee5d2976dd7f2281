import { conditionOf, healthOf } from '../health.ts'
import { originalOf } from '../history/status.ts'
import type { CheckState, Monitor } from '../records.ts'
import { conditionAt, type Progress, scheduleOf } from '../schedule.ts'
import { displayName } from '../view.ts'
import type { Listing, SettingsRow, StatusRow } from './records.ts'

export type { Listing, SettingsRow, StatusRow }

export function settingsRow(monitor: Monitor): SettingsRow {
  const { endpoint, key, tags, approval, approved } = monitor
  return {
    ...scheduleOf(monitor),
    name: displayName(monitor),
    endpoint,
    key,
    tags: tags?.length ? tags : undefined,
    public: monitor.public || undefined,
    approved: approval ? (approved ? originalOf(approved) : null) : undefined,
  }
}

export function statusRow({ targetVersion, status, version }: CheckState): StatusRow {
  return {
    targetVersion,
    condition: conditionOf(status),
    tools: status.tools,
    changedAt: status.changedAt,
    version: version && originalOf(version),
    first: version?.first && originalOf(version.first),
  }
}

/** Without `progress` the monitor is taken to be on time. */
export function listingOf(
  id: string,
  settings: SettingsRow,
  stored: StatusRow | undefined,
  { progress, now }: { progress: Progress | undefined; now: number },
): Listing {
  const status = stored?.targetVersion === settings.targetVersion ? stored : undefined
  const condition = conditionAt(settings, status && progress, status?.condition ?? 'stale', now)
  const needsApproval = settings.approved !== undefined && status?.version
  return {
    ...settings,
    id,
    condition,
    health: healthOf(condition),
    approved: needsApproval ? status.version === (settings.approved ?? status.first) : null,
    tools: status?.tools,
    changedAt: stored?.changedAt,
  }
}
