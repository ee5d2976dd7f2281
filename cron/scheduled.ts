import type { Bindings } from '../functions/context.ts'
import { type Host, openService } from '../functions/monitor-service.ts'
import { qstashSettings } from '../functions/upstash-settings.ts'
import { inProcessDispatcher } from '../lib/monitor/dispatch.ts'
import { qstashDispatcher } from '../lib/monitor/qstash-dispatch.ts'
import { StoreError } from '../lib/monitor/store.ts'

/** What has not begun by then is left to the next tick, which comes after 60 s. */
const WINDOW_MS = 50_000

/** One tick: dispatches the checks and the deliveries that are due, and waits for all that follows here. */
export async function runScheduled(env: Bindings, host: Omit<Host, 'keepAlive'> = {}): Promise<void> {
  const pending = new Set<Promise<unknown>>()
  const service = openService(env, { windowMs: WINDOW_MS, ...host, keepAlive: (work) => pending.add(work) })
  const qstash = qstashSettings(env)
  const dispatcher = qstash ? qstashDispatcher(service, qstash) : inProcessDispatcher(service)
  await dispatcher.dispatch(service.now()).catch((error: unknown) => {
    if (error instanceof StoreError) service.log({ event: 'tick-failed', detail: error.message })
    throw error
  })
  // A set's iterator also visits what is added meanwhile.
  for (const work of pending) await work
}
