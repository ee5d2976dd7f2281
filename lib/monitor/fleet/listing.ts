import { type Condition, conditionOf, type Health, healthOf } from '../health.ts'
import { originalOf } from '../history/status.ts'
import type { CheckState, Monitor } from '../records.ts'
import { conditionAt, type Progress, type Schedule, scheduleOf } from '../schedule.ts'
import { displayName } from '../view.ts'

// Each store keeps an index of these two rows, so that a search of all monitors reads no monitor's own records.

/** What a list needs of the settings. A field that has its default is absent. */
export interface SettingsRow extends Schedule {
  name: string
  endpoint: string
  key: string | null
  tags?: string[]
  public?: true
  /** Present with `approval`: the original of the version that the owner has approved, if any. */
  approved?: string | null
}

/** What a list needs of the check state. A routine check that finds nothing new leaves it as it is. */
export interface StatusRow {
  targetVersion: number
  condition: Condition
  tools?: number | null
  changedAt?: string | null
  /** The original of the current version, and that of the first one under `approval`. */
  version?: string | null
  first?: string | null
}

export interface Listing extends Omit<SettingsRow, 'approved'>, Pick<StatusRow, 'tools' | 'changedAt'> {
  id: string
  condition: Condition
  health: Health
  /** As `status.approved`. */
  approved: boolean | null
}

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
