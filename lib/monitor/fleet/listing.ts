import { conditionOf, healthOf } from '../health.ts'
import { isCovered } from '../history/status.ts'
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
    approved: approval ? (approved?.version ?? null) : undefined,
    covers: approved?.covers,
  }
}

export function statusRow({ targetVersion, status, version }: CheckState): StatusRow {
  return {
    targetVersion,
    condition: conditionOf(status),
    tools: status.tools,
    changedAt: status.changedAt,
    version: version?.id,
    like: version?.like,
    first: version?.first?.version,
  }
}

function isApproved({ approved, covers }: SettingsRow, status: StatusRow | undefined): boolean | null {
  if (approved === undefined || !status?.version) return null
  const version = approved ?? status.first
  return isCovered({ id: status.version, like: status.like }, version ? { version, covers } : undefined)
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
  // A spread of rows that differ in shape is many times slower, and a search makes a listing of every monitor.
  const { name, endpoint, key, tags } = settings
  return {
    id,
    name,
    endpoint,
    key,
    tags,
    public: settings.public,
    condition,
    health: healthOf(condition),
    approved: isApproved(settings, status),
    tools: status?.tools,
    changedAt: stored?.changedAt,
  }
}
