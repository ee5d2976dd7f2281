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
  /** A hash from each id to its `SettingsRow`, and from the id and `STATUS_FIELD` to its `StatusRow`. */
  listings: `${PREFIX}:listings`,
  /** A list of the latest writes to `listings`, newest first. Each line is an id and a random word. */
  listingChanges: `${PREFIX}:listing-changes`,
  /** A sorted set of `deliveryName()`s, scored by when to attempt each next. */
  dueDeliveries: `${PREFIX}:due-deliveries`,
  /** A hash from each `deliveryName()` to its `deliveryNote()`. */
  deliveryNotes: `${PREFIX}:delivery-notes`,
  /**
   * A hash of `checks:STATE` (all that counted), `monitors:STATUS` (as they stand, or `paused` or `unchecked`),
   * `deliveries:STATUS` (attempts by their status) and `lagMs` (how late the last scheduled check began).
   */
  counters: `${PREFIX}:counters`,
} as const

export const STATUS_FIELD = ':status'

export type MonitorKeys = Record<
  'days' | 'versions' | 'approvals' | 'record' | 'checks' | 'eventIds' | 'events' | 'attempts' | 'outbox',
  string
>

export function monitorKeys(id: string): MonitorKeys {
  return {
    /**
     * A hash of `monitor` and `state` (JSON), `baseline` (gzip in base64), `key` (the owner's), `paused` (1 or 0),
     * `status` (the STATUS of `statusName()`), `stamp` (new with each write but a steady check's), `lease`, `steady` (the
     * stamp that it holds for, and the JSON of a `Steady`), `recent` (a line for each check that is not in `checks` yet),
     * and `faults` (a line of JSON for each webhook that is disabled or failing). With OAuth, also `grant` (JSON) and
     * `grantReserved` (until when).
     */
    record: `${PREFIX}:monitor:${id}`,
    /** A list of `CheckRecord`s, newest first. It may run a little past `RETENTION`. */
    checks: `${PREFIX}:checks:${id}`,
    /** A list of event ids, newest first. */
    eventIds: `${PREFIX}:event-ids:${id}`,
    /** A hash from the id to the event. */
    events: `${PREFIX}:events:${id}`,
    /** A list of `Attempt`s, newest first. */
    attempts: `${PREFIX}:attempts:${id}`,
    /** A hash from `deliveryName()` to the `Delivery`, and from `lease:NAME` to its lease. */
    outbox: `${PREFIX}:outbox:${id}`,
    /** A sorted set of `StoredDay`s, scored by their day. */
    days: `${PREFIX}:days:${id}`,
    /** A hash from the id of each version that the server has left to its snapshot. */
    versions: `${PREFIX}:versions:${id}`,
    /** The `Approval`s, as one JSON array. */
    approvals: `${PREFIX}:approvals:${id}`,
  }
}

export const RATE_LIMIT_PREFIX: string = `${PREFIX}:rate`

export function cacheKey(key: string): string {
  return `${PREFIX}:cache:${key}`
}
