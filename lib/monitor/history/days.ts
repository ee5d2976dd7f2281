import { DAY_MS } from '../../base/time.ts'
import type { Service } from '../service.ts'
import type { Store, StoredMonitor } from '../store.ts'
import type { Day } from './schemas.ts'
import { addChecks, dayOf, keptDays, storedDayOf } from './totals.ts'

/** A monitor from before totals were kept starts from the checks that it holds. */
export async function startingTotals(
  store: Store,
  { monitor, state }: StoredMonitor,
): Promise<ReturnType<typeof addChecks>> {
  if (state?.totals) return { totals: state.totals, days: [] }
  return addChecks(undefined, (await store.checks(monitor.id)).toReversed())
}

/** The days that had a check among the last `count`, oldest first. Today is one of them. */
export async function uptimeDays({ store, now }: Service, stored: StoredMonitor, count: number): Promise<Day[]> {
  const [{ totals, days }, finished] = await Promise.all([
    startingTotals(store, stored),
    store.history.days(stored.monitor.id),
  ])
  return keptDays([...days, ...finished, ...(totals ? [storedDayOf(totals)] : [])])
    .filter(([day]) => day > dayOf(now()) - count)
    .map(([day, checks, up, degraded, down, p50Ms, p95Ms]) => {
      const date = new Date(day * DAY_MS).toISOString().slice(0, 10)
      return { date, checks, up, degraded, down, p50Ms, p95Ms }
    })
}
