import * as z from 'zod'
import { VERSION } from '../../lib/version.ts'
import { PUBLIC } from '../access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'

export const healthRoutes: Router = createRouter()

addRoute(
  healthRoutes,
  {
    method: 'get',
    path: '/healthz',
    tag: 'Instance',
    summary: 'Whether this instance is running',
    access: PUBLIC,
    responses: {
      200: { description: 'It is.', json: z.object({ status: z.literal('ok'), version: z.string() }) },
    },
  },
  (c) => c.json({ status: 'ok', version: VERSION }),
)
