import { exportPage } from '../../lib/monitor/backup/export.ts'
import { ImportResultSchema, importPage } from '../../lib/monitor/backup/import.ts'
import { ExportPageSchema } from '../../lib/monitor/backup/page.ts'
import { METRICS_TYPE, statsAsMetrics } from '../../lib/monitor/instance/metrics.ts'
import { ADMIN } from '../access.ts'
import { seeThrough, serviceOf } from '../monitor-access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { ExportQuerySchema, ImportQuerySchema, ImportSchema } from '../schemas/backup.ts'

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
  summary: 'Checks, states, scheduling lag and deliveries',
  access: ADMIN,
  responses: { 200: { description: "In Prometheus's text format.", text: ['text/plain'] } },
  handle: async (c) => {
    const { store, now } = serviceOf(c)
    const at = now()
    return c.body(statsAsMetrics(await store.stats(at), at), 200, { 'content-type': METRICS_TYPE })
  },
})
