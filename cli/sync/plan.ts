import { plural, thousands } from '../../lib/base/text.ts'
import { createLimiter } from '../../lib/client/http/limiter.ts'
import type { WantedMonitor } from '../../lib/monitor/sync/file.ts'
import type { SettingChange, SyncStep } from '../../lib/monitor/sync/result.ts'
import type { FileMonitor } from '../../lib/monitor/sync/schema.ts'
import type { MonitorView } from '../../lib/monitor/view.ts'
import { type InstanceCall, InstanceRefusal } from '../instance.ts'
import { listMonitors } from '../list-monitors.ts'
import { UsageError } from '../output.ts'

export interface PlannedStep {
  step: SyncStep
  wanted?: WantedMonitor
  /** The call that applies the step. Absent where there is nothing to do. */
  request?: [method: string, path: string, body?: Partial<FileMonitor>]
}

const SECRET_FIELDS = ['endpoint', 'headers', 'oauth', 'webhooks']
const DRY_RUNS_AT_ONCE = 6

function pathOf(id: string): string {
  return `/v1/monitors/${encodeURIComponent(id)}`
}

/** Why a call about one monitor failed, placed in the file and without its secrets. */
export function explain(error: UsageError, wanted: WantedMonitor | undefined): string {
  if (!wanted) return error.message
  const field = error instanceof InstanceRefusal ? /^\w+/.exec(error.findings[0]?.location ?? '')?.[0] : undefined
  return `${wanted.locationOf(field)}: ${wanted.conceal(error.message)}`
}

/** The monitor as an edit would leave it. */
type DryRun = MonitorView & { changed: (keyof FileMonitor)[] }

async function planFor(
  call: InstanceCall,
  wanted: WantedMonitor,
  present: MonitorView | undefined,
): Promise<PlannedStep> {
  const { conceal } = wanted
  // A file cannot hold a grant that somebody gave by logging in, so one that names no other leaves it alone.
  const oauth = wanted.settings.oauth ?? (present?.oauth && !present.oauth.fromLogin ? null : undefined)
  const settings = { ...wanted.settings, oauth }
  const { key } = settings
  if (!present) {
    return { step: { action: 'create', key, outcome: 'planned' }, wanted, request: ['POST', '/v1/monitors', settings] }
  }
  const { id } = present
  // Only the instance can tell whether a secret differs, so it is asked what the edit would change.
  const edited = await call<DryRun>('PATCH', `${pathOf(id)}?dryRun=true`, settings).catch((error: unknown) => {
    throw error instanceof UsageError ? new UsageError(explain(error, wanted)) : error
  })
  if (edited.changed.length === 0) return { step: { action: 'unchanged', key, id } }
  const shown = (value: unknown): unknown =>
    JSON.parse(JSON.stringify(value ?? null), (_, part) => (typeof part === 'string' ? conceal(part) : part))
  const changes = edited.changed.map(
    (field): SettingChange =>
      SECRET_FIELDS.includes(field) ? { field } : { field, before: shown(present[field]), after: shown(edited[field]) },
  )
  return {
    step: { action: 'update', key, id, changes, outcome: 'planned' },
    wanted,
    request: ['PATCH', pathOf(id), settings],
  }
}

/** Gives an error to each creation for which the instance has no room. */
function withinRoom(planned: PlannedStep[], present: number, maxMonitors: number): PlannedStep[] {
  const creations = planned.filter(({ step }) => step.action === 'create')
  const excess = new Set(creations.slice(Math.max(0, maxMonitors - present)))
  const error = `The instance has ${plural(present, 'monitor')}, and ${thousands(creations.length)} more would pass its limit of ${thousands(maxMonitors)} (MAX_MONITORS).`
  return planned.map((one) => (excess.has(one) ? { ...one, step: { ...one.step, error } } : one))
}

export interface SyncScope {
  prune: boolean
  /** Whether a monitor that is not wanted counts as extra. */
  covers(key: string): boolean
}

/** The steps that would make the instance match the file. Deletions come last, so that a failure spares them. */
export async function planSync(
  call: InstanceCall,
  wanted: WantedMonitor[],
  { prune, covers }: SyncScope,
): Promise<PlannedStep[]> {
  const { monitors, maxMonitors } = await listMonitors(call)
  const keyed = monitors.filter((monitor): monitor is MonitorView & { key: string } => !!monitor.key)
  // On KV, two runs at once can give two monitors one key. The older is kept.
  const newestFirst = keyed.toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))
  const byKey = new Map(newestFirst.map((monitor) => [monitor.key, monitor]))
  const limiter = createLimiter(DRY_RUNS_AT_ONCE)
  const planned = await Promise.all(
    wanted.map(async (one) => {
      const release = await limiter.acquire()
      const step = await planFor(call, one, byKey.get(one.settings.key))
      // A failed dry run never releases its slot, so the waiting requests are not sent.
      release?.()
      return step
    }),
  )
  const matched = new Set(planned.map(({ step }) => step.id))
  const others = keyed
    .filter(({ id, key }) => !matched.has(id) && covers(key))
    .map(
      ({ id, key }): PlannedStep =>
        prune
          ? { step: { action: 'delete', key, id, outcome: 'planned' }, request: ['DELETE', pathOf(id)] }
          : { step: { action: 'extra', key, id } },
    )
  return [...withinRoom(planned, monitors.length, maxMonitors), ...others]
}
