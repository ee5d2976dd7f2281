import type { Condition, Health } from '../health.ts'
import type { Schedule } from '../schedule.ts'

// Each store keeps an index of these two rows, so that a search of all monitors reads no monitor's own records.

/** What a list needs of the settings. A field that has its default is absent. */
export interface SettingsRow extends Schedule {
  name: string
  endpoint: string
  key: string | null
  tags?: string[]
  public?: true
  /** Present with `approval`: the version that the owner has approved, if any, and that approval's `covers`. */
  approved?: string | null
  covers?: string
}

/** What a list needs of the check state. A routine check that finds nothing new leaves it as it is. */
export interface StatusRow {
  targetVersion: number
  condition: Condition
  tools?: number | null
  changedAt?: string | null
  /** The current version, its `like`, and the first one under `approval`. */
  version?: string | null
  like?: string
  first?: string | null
}

export interface Listing
  extends Pick<SettingsRow, 'name' | 'endpoint' | 'key' | 'tags' | 'public'>,
    Pick<StatusRow, 'tools' | 'changedAt'> {
  id: string
  condition: Condition
  health: Health
  /** As `status.approved`. */
  approved: boolean | null
}
