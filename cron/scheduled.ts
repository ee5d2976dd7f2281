import type { Bindings } from '../functions/context.ts'
import { type Host, openService } from '../functions/monitor-service.ts'
import { inProcessDispatcher } from '../lib/monitor/dispatch.ts'

/** What has not begun by then is left to the next tick, which comes after 60 s. */
const WINDOW_MS = 50_000

/** One tick: checks the monitors that are due, retries the deliveries that are, and waits for all that follows. */
export async function runScheduled(env: Bindings, host: Omit<Host, 'keepAlive'> = {}): Promise<void> {
  const pending = new Set<Promise<unknown>>()
  const service = openService(env, { windowMs: WINDOW_MS, ...host, keepAlive: (work) => pending.add(work) })
  const now = service.now()
  const [checks, deliveries] = await Promise.all([service.store.dueMonitors(now), service.store.dueDeliveries(now)])
  await inProcessDispatcher(service).dispatch({ checks, deliveries })
  // A set's iterator also visits what is added meanwhile.
  for (const work of pending) await work
}
