import { runScheduled } from '../cron/scheduled.ts'
import type { Bindings } from '../lib/monitor/instance/variables.ts'
import { createApp } from './app.ts'

// Cloudflare overwrites this header on every request.
const app = createApp({ clientAddress: (c) => c.req.header('cf-connecting-ip') ?? 'unknown' })

export default {
  fetch: app.fetch,
  async scheduled(_trigger: unknown, env: Bindings): Promise<void> {
    await runScheduled(env)
  },
}
