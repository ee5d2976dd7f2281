import { inProcessDispatcher } from '../lib/monitor/dispatch/in-process.ts'
import { qstashDispatcher } from '../lib/monitor/dispatch/qstash.ts'
import { openService, type Runtime } from '../lib/monitor/instance/open-service.ts'
import { qstashSettings } from '../lib/monitor/instance/upstash.ts'
import type { Bindings } from '../lib/monitor/instance/variables.ts'
import { StoreError } from '../lib/monitor/store.ts'

/** For how long a tick starts work. The rest is left to the next tick, which comes after 60 s. */
const WINDOW_MS = 50_000

/** One tick: dispatches the checks and the deliveries that are due, and waits for all that follows here. */
export async function runScheduled(env: Bindings, runtime: Omit<Runtime, 'keepAlive'> = {}): Promise<void> {
  const pending = new Set<Promise<unknown>>()
  const service = openService(env, { windowMs: WINDOW_MS, ...runtime, keepAlive: (work) => pending.add(work) })
  const qstash = qstashSettings(env)
  const dispatcher = qstash ? qstashDispatcher(service, qstash) : inProcessDispatcher(service)
  await dispatcher.dispatch(service.now()).catch((error: unknown) => {
    if (error instanceof StoreError) service.log({ event: 'tick-failed', detail: error.message })
    throw error
  })
  // A set's iterator also visits what is added meanwhile.
  for (const work of pending) await work
}
