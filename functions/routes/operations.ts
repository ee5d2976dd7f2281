import { exportPage } from '../../lib/monitor/backup/export.ts'
import { ImportResultSchema, importPage } from '../../lib/monitor/backup/import.ts'
import { ExportPageSchema } from '../../lib/monitor/backup/page.ts'
import { listingsAsMetrics } from '../../lib/monitor/fleet/metrics.ts'
import { METRICS_TYPE, statsAsMetrics } from '../../lib/monitor/instance/metrics.ts'
import { ADMIN } from '../access.ts'
import { seeThrough, serviceOf } from '../monitor-access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { ExportQuerySchema, ImportQuerySchema, ImportSchema } from '../schemas/backup.ts'
import { MetricsQuerySchema } from '../schemas/monitor.ts'

export const operationRoutes: Router = createRouter()

const tag = 'Instance'

addRoute(operationRoutes, {
  method: 'get',
  path: '/v1/export',
  tag,
  summary: 'All stored data, a page at a time',
  access: ADMIN,
  query: ExportQuerySchema,
  responses: { 200: { description: 'It can be posted to `/v1/import` as it is.', json: ExportPageSchema } },
  handle: async (c, { query }) => {
    const { store, now } = serviceOf(c)
    return c.json(await exportPage(store, { cursor: query.cursor, now: now() }))
  },
})

addRoute(operationRoutes, {
  method: 'post',
  path: '/v1/import',
  tag,
  summary: 'Add the monitors of one page of an export',
  description: 'A monitor that is there already stays as it is. A page that is refused changes nothing.',
  access: ADMIN,
  query: ImportQuerySchema,
  body: ImportSchema,
  responses: { 200: { description: 'What became of each monitor.', json: ImportResultSchema } },
  handle: async (c, { body, query }) => {
    const options = { allowUndecryptable: query.allowUndecryptable === 'true' }
    return c.json(await seeThrough(c, importPage(serviceOf(c), body, options)))
  },
})

addRoute(operationRoutes, {
  method: 'get',
  path: '/metrics',
  tag,
  summary: 'Checks, states, scheduling lag, deliveries, and series for each monitor',
  access: ADMIN,
  query: MetricsQuerySchema,
  responses: { 200: { description: "In Prometheus's text format.", text: ['text/plain'] } },
  handle: async (c, { query }) => {
    const { store, now } = serviceOf(c)
    const at = now()
    const [stats, listings] = await Promise.all([store.stats(at), query.monitors > 0 && store.listings(at)])
    const series = listings ? listingsAsMetrics(listings, query.monitors) : ''
    return c.body(statsAsMetrics(stats, at) + series, 200, { 'content-type': METRICS_TYPE })
  },
})
