import * as z from 'zod'
import { checkNow } from '../../lib/monitor/check/claim.ts'
import { serverAddressOf } from '../../lib/monitor/check/reader.ts'
import { grantStoreOf } from '../../lib/monitor/grant/keep.ts'
import { CheckSchema, EventSchema } from '../../lib/monitor/records.ts'
import { RETENTION } from '../../lib/monitor/store.ts'
import { checkComplianceFor } from '../live.ts'
import { addOwnerRoute, limitCall, limitGuest, seeThrough } from '../monitor-access.ts'
import { createRouter, type Router } from '../route.ts'
import { EventsQuerySchema } from '../schemas/monitor.ts'
import { ComplianceSchema, ReportSchema } from '../schemas/report.ts'

export const monitorCheckRoutes: Router = createRouter()

/** How long the answer waits for the first deliveries, so that a slow receiver does not hold it up. */
const DELIVERY_PATIENCE_MS = 2000

addOwnerRoute(monitorCheckRoutes, {
  method: 'post',
  path: '/v1/monitors/{id}/check',
  summary: 'Run a full check now',
  responses: {
    200: {
      description: 'What it saw, and the events that it gave.',
      json: z.object({ report: ReportSchema, events: z.array(EventSchema) }),
    },
  },
  handle: async (c, { service, monitor }) => {
    await limitCall(c, monitor.endpoint)
    const { report, events, attempted } = await seeThrough(c, checkNow(service, monitor.id))
    if (events.length > 0) await Promise.race([attempted, service.sleep(DELIVERY_PATIENCE_MS)])
    return c.json({ report, events } as object)
  },
})

addOwnerRoute(monitorCheckRoutes, {
  method: 'post',
  path: '/api/mcp/{id}/inspect/compliance',
  summary: "Run the core compliance suite on a monitor's endpoint",
  description: 'It uses the stored credentials, and stores no result.',
  responses: { 200: { description: 'The six probes.', json: ComplianceSchema } },
  handle: async (c, { service, monitor }) => {
    await limitGuest(c)
    const address = await serverAddressOf(service, monitor)
    return c.json(
      await checkComplianceFor(c, { ...address, grantStore: grantStoreOf(service, monitor), suite: 'core' }),
    )
  },
})

addOwnerRoute(monitorCheckRoutes, {
  method: 'get',
  path: '/v1/monitors/{id}/events',
  summary: "A monitor's events",
  query: EventsQuerySchema,
  responses: {
    200: {
      description: `The last ${RETENTION.events}, newest first.`,
      json: z.object({ events: z.array(EventSchema) }),
    },
  },
  handle: async (c, { service, monitor, query }) =>
    c.json({ events: await service.store.events(monitor.id, query.limit) } as object),
})

addOwnerRoute(monitorCheckRoutes, {
  method: 'get',
  path: '/v1/monitors/{id}/history',
  summary: "A monitor's checks",
  responses: {
    200: {
      description: `The last ${RETENTION.checks}, newest first.`,
      json: z.object({ checks: z.array(CheckSchema) }),
    },
  },
  handle: async (c, { service, monitor }) => c.json({ checks: await service.store.checks(monitor.id) }),
})
