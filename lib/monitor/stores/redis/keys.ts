const PREFIX = 'lookout'

/** The keys that all monitors share. */
export const SHARED_KEYS = {
  /** A sorted set of every monitor's id, all scored 0, so that it pages in the order of the ids. */
  ids: `${PREFIX}:ids`,
  /** A hash from the owner's `key` to the id. */
  idsByKey: `${PREFIX}:ids-by-key`,
  /** A sorted set of ids, scored by when each is next due. A paused monitor is absent. */
  dueChecks: `${PREFIX}:due-checks`,
  /** A hash from each id to its `checkNote()`. */
  checkNotes: `${PREFIX}:check-notes`,
  /** A sorted set of `deliveryName()`s, scored by when to attempt each next. */
  dueDeliveries: `${PREFIX}:due-deliveries`,
  /** A hash from each `deliveryName()` to its `deliveryNote()`. */
  deliveryNotes: `${PREFIX}:delivery-notes`,
  /**
   * A hash of `checks:STATE` (all that counted), `monitors:STATE` (as they stand, or `paused` or `unchecked`),
   * `deliveries:STATUS` (attempts by their status) and `lagMs` (how late the last scheduled check began).
   */
  counters: `${PREFIX}:counters`,
} as const

export interface MonitorKeys {
  /**
   * A hash of `monitor` and `state` (JSON), `baseline` (gzip in base64), `key` (the owner's), `paused` (1 or 0),
   * `status` (the last check's STATE), `stamp` (new with each write) and `lease`.
   */
  record: string
  /** A list of `CheckRecord`s, newest first. It may run a little past `RETENTION`. */
  checks: string
  /** A list of event ids, newest first. */
  eventIds: string
  /** A hash from the id to the event. */
  events: string
  /** A list of `Attempt`s, newest first. */
  attempts: string
  /** A hash from `deliveryName()` to the `Delivery`, and from `lease:NAME` to its lease. */
  outbox: string
}

export function monitorKeys(id: string): MonitorKeys {
  return {
    record: `${PREFIX}:monitor:${id}`,
    checks: `${PREFIX}:checks:${id}`,
    eventIds: `${PREFIX}:event-ids:${id}`,
    events: `${PREFIX}:events:${id}`,
    attempts: `${PREFIX}:attempts:${id}`,
    outbox: `${PREFIX}:outbox:${id}`,
  }
}

export const RATE_LIMIT_PREFIX: string = `${PREFIX}:rate`

export function cacheKey(key: string): string {
  return `${PREFIX}:cache:${key}`
}
