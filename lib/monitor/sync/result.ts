/** A setting that differs. One that may hold a secret comes without its values. */
export interface SettingChange {
  field: string
  before?: unknown
  after?: unknown
}

export interface NewWebhook {
  id: string
  /** The webhook's index in the monitor's `webhooks`, since its URL is a secret. */
  index: number
  secret: string
}

/** What is to be done with one monitor, and what came of it. */
export interface SyncStep {
  /** `extra` is a monitor that has a key and is not in the file, when there is no `--prune`. */
  action: 'create' | 'update' | 'delete' | 'unchanged' | 'extra'
  key: string
  id?: string
  changes?: SettingChange[]
  /** Absent where there is nothing to do. */
  outcome?: 'planned' | 'done' | 'failed'
  /** Why it failed or, in a dry run, why it would. */
  error?: string
  token?: string
  webhooks?: NewWebhook[]
}

/** A server of a client config or a registry that no monitor can watch. */
export interface Skipped {
  key: string
  reason: string
}

export interface SyncResult {
  dryRun: boolean
  steps: SyncStep[]
  /** Absent if there are none. */
  skipped?: Skipped[]
}
