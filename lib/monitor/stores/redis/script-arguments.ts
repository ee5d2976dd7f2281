import { toBase64 } from '../../../base/bytes.ts'
import { settingsRow } from '../../fleet/listing.ts'
import type { CheckRecord, CheckState, Monitor } from '../../records.ts'
import { spreadDueAt } from '../../schedule.ts'
import type { Commit, StoredMonitor } from '../../store.ts'
import { deliveryName, packBaseline } from '../codec.ts'
import type { Argument } from './client.ts'
import { checkNote, deliveryNote } from './due-queue.ts'
import { shortId } from './lease.ts'
import { statusRowText } from './listings.ts'
import { statusName } from './metrics.ts'
import type { Value } from './record.ts'
import type * as scripts from './scripts.ts'
import type { ScheduleArgs } from './scripts.ts'

export function jsonOf(value: object | undefined): string {
  return value ? JSON.stringify(value) : ''
}

export async function settingsArgs(monitor: Monitor): Promise<scripts.SettingsArgs> {
  const { key, paused } = monitor
  return {
    monitor: JSON.stringify(monitor),
    key: key ?? '',
    paused: Number(paused),
    note: await checkNote(monitor),
    settingsRow: JSON.stringify(settingsRow(monitor)),
  }
}

/** How late a check began. Empty for one that was asked for ahead of its time. */
export function lagOf(before: StoredMonitor, check: CheckRecord | undefined): Argument {
  // An edit, such as the end of a pause, can put the due time far back.
  const dueAt = Math.max(spreadDueAt(before), Date.parse(before.monitor.updatedAt))
  const lag = check ? Date.parse(check.at) - dueAt : -1
  return lag >= 0 ? Math.round(lag) : ''
}

export async function outcomeArgs(
  { state, check, baseline, steady, events }: Commit,
  lagMs: Argument,
  before?: CheckState,
): Promise<scripts.OutcomeArgs> {
  return {
    state: JSON.stringify(state),
    status: statusName(state.status),
    statusRow: before && statusRowText(before) === statusRowText(state) ? '' : statusRowText(state),
    baseline: baseline ? toBase64(new Uint8Array(await packBaseline(baseline))) : '',
    steady: jsonOf(steady),
    check: jsonOf(check),
    checkState: check?.state ?? '',
    lagMs,
    events: events.length,
  }
}

export function eventArgs({ events, deliveries }: Commit): Argument[] {
  return events.flatMap((event) => {
    const own = deliveries.filter(({ eventId }) => eventId === event.id)
    const queued = own.flatMap((one) => [deliveryName(one), JSON.stringify(one), one.dueAt, deliveryNote(one)])
    return [event.id, JSON.stringify(event), own.length, ...queued]
  })
}

export function scheduleArgs(stored: StoredMonitor, stampRead: Value, now: number): ScheduleArgs {
  const due = Math.floor(spreadDueAt(stored))
  return { stampRead: stampRead ?? '', stamp: shortId(), due: Number.isFinite(due) ? due : '', now }
}
