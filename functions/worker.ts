import { runScheduled } from '../cron/scheduled.ts'
import type { Bindings } from '../lib/monitor/instance/variables.ts'
import { createApp } from './app.ts'
import { workerFetch } from './worker-fetch.ts'

// Cloudflare overwrites this header on every request.
const app = createApp({ fetch: workerFetch, clientAddress: (c) => c.req.header('cf-connecting-ip') ?? 'unknown' })

export default {
  fetch: app.fetch,
  async scheduled(_trigger: unknown, env: Bindings): Promise<void> {
    await runScheduled(env, { fetch: workerFetch })
  },
}
