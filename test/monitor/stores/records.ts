import { deliveriesOf, eventOf } from '../../../lib/monitor/check/events.ts'
import { emptyBaseline, stateFor } from '../../../lib/monitor/check/run.ts'
import type { Monitor, MonitorEvent } from '../../../lib/monitor/records.ts'
import type { Claim, Commit, Store } from '../../../lib/monitor/store.ts'
import type { Attempt } from '../../../lib/monitor/webhooks/delivery-records.ts'

/** An hour ago, so that nothing has expired and all can be due. */
export const START = Date.now() - 3_600_000

const WEBHOOK = { id: 'wh_1', origin: 'https://example.com', format: 'json', minImpact: 'safe', sealed: '' }

/** The settings that a store reads. */
export function monitorOf(number: number, settings = {}) {
  return {
    formatVersion: 1,
    id: `mon_${String(number).padStart(24, '0')}`,
    name: null,
    key: null,
    endpoint: 'https://example.com/mcp',
    intervalSeconds: 60,
    paused: false,
    webhooks: [WEBHOOK],
    targetVersion: 0,
    updatedAt: new Date(START).toISOString(),
    ...settings,
  } as Monitor
}

export const eventsOf = (monitor: Monitor, ...numbers: number[]) =>
  numbers.map((number) => eventOf(monitor, { type: 'webhook.test', data: {} }, `evt_${number}`, START + number))

export const refOf = ({ id, data }: MonitorEvent) => ({ monitorId: data.monitorId, webhookId: WEBHOOK.id, eventId: id })

export const attemptOf = (event: MonitorEvent, status = 'delivered') =>
  ({ formatVersion: 1, ...refOf(event), at: event.timestamp, status }) as Attempt

/** What a check at that time leaves behind. With `keep`, it leaves the baseline as it is. */
export function outcomeOf(
  monitor: Monitor,
  { at = START, state = 'up', events = [], report = null, keep = false } = {},
) {
  const blank = stateFor(monitor, undefined)
  return {
    state: { ...blank, checkedAt: at, status: { ...blank.status, state } },
    check: { at: new Date(at).toISOString(), state },
    baseline: keep ? undefined : { ...emptyBaseline(monitor), report },
    events,
    deliveries: deliveriesOf(monitor, events, START),
  } as Commit
}

export async function commitTo(store: Store, monitor: Monitor, outcome = {}) {
  const claim = (await store.claim(monitor.id)) as Claim
  return claim.commit(outcomeOf(monitor, outcome)).finally(claim.release)
}
