import * as z from 'zod'
import { VERSION } from '../../lib/base/version.ts'
import { upstashSettings } from '../../lib/monitor/instance/upstash.ts'
import { PUBLIC } from '../access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'

export const healthRoutes: Router = createRouter()

addRoute(healthRoutes, {
  method: 'get',
  path: '/healthz',
  tag: 'Instance',
  summary: 'Whether this instance is running',
  description: 'It fails if the variables of Redis or of QStash are half set. It does not ask the store.',
  access: PUBLIC,
  responses: { 200: { description: 'It is.', json: z.object({ status: z.literal('ok'), version: z.string() }) } },
  handle: (c) => {
    upstashSettings(c.env ?? {})
    return c.json({ status: 'ok', version: VERSION })
  },
})
