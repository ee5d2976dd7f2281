import * as z from 'zod'
import { checkNow } from '../../lib/monitor/check/claim.ts'
import { targetOf } from '../../lib/monitor/check/reader.ts'
import { RETENTION } from '../../lib/monitor/store.ts'
import { checkComplianceFor } from '../live.ts'
import { limitCall, limitGuest, monitorOf, OWNER, seeThrough, serviceOf } from '../monitor-access.ts'
import { HttpProblem } from '../problem.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { CheckSchema, EventSchema } from '../schemas/monitor.ts'
import { EventsQuerySchema } from '../schemas/monitor-requests.ts'
import { ComplianceSchema, ReportSchema } from '../schemas/report.ts'

export const monitorCheckRoutes: Router = createRouter()

const tag = 'Monitors'
/** A prompt receiver has the events by the time the caller does. A slow one does not keep the caller waiting. */
const DELIVERY_PATIENCE_MS = 2000

addRoute(
  monitorCheckRoutes,
  {
    method: 'post',
    path: '/v1/monitors/{id}/check',
    tag,
    summary: 'Run a full check now',
    access: OWNER,
    responses: {
      200: {
        description: 'What it saw, and the events that it gave.',
        json: z.object({ report: ReportSchema, events: z.array(EventSchema) }),
      },
    },
  },
  async (c) => {
    const [service, { monitor }] = [serviceOf(c), await monitorOf(c)]
    await limitCall(c, monitor.endpoint)
    const { report, events, attempted } = await seeThrough(c, checkNow(service, monitor.id))
    if (events.length > 0) await Promise.race([attempted, service.sleep(DELIVERY_PATIENCE_MS)])
    return c.json({ report, events } as object)
  },
)

addRoute(
  monitorCheckRoutes,
  {
    method: 'post',
    path: '/api/mcp/{id}/inspect/compliance',
    tag,
    summary: "Run the core compliance suite on a monitor's endpoint",
    description: 'It uses the stored credentials, and stores nothing.',
    access: OWNER,
    responses: { 200: { description: 'The six probes.', json: ComplianceSchema } },
  },
  async (c) => {
    await limitGuest(c)
    const target = await targetOf(serviceOf(c), (await monitorOf(c)).monitor)
    return c.json(await checkComplianceFor(c, { ...target, suite: 'core' }))
  },
)

addRoute(
  monitorCheckRoutes,
  {
    method: 'get',
    path: '/v1/monitors/{id}/snapshot',
    tag,
    summary: 'The last good report',
    description: 'It is the baseline: what a check did not see has its last seen value.',
    access: OWNER,
    responses: { 200: { description: 'As of the last full check or change.', json: ReportSchema } },
  },
  async (c) => {
    const { monitor } = await monitorOf(c)
    const baseline = await serviceOf(c).store.baseline(monitor.id)
    if (baseline?.report && baseline.targetVersion === monitor.targetVersion) return c.json(baseline.report as object)
    throw new HttpProblem(404, 'There is no snapshot yet, since no check has had an answer from this server.')
  },
)

addRoute(
  monitorCheckRoutes,
  {
    method: 'get',
    path: '/v1/monitors/{id}/events',
    tag,
    summary: "A monitor's events",
    access: OWNER,
    query: EventsQuerySchema,
    responses: {
      200: {
        description: `The last ${RETENTION.events}, newest first.`,
        json: z.object({ events: z.array(EventSchema) }),
      },
    },
  },
  async (c, { query }) => {
    const events = await serviceOf(c).store.events((await monitorOf(c)).monitor.id, query.limit)
    return c.json({ events } as object)
  },
)

addRoute(
  monitorCheckRoutes,
  {
    method: 'get',
    path: '/v1/monitors/{id}/history',
    tag,
    summary: "A monitor's checks",
    access: OWNER,
    responses: {
      200: {
        description: `The last ${RETENTION.checks}, newest first.`,
        json: z.object({ checks: z.array(CheckSchema) }),
      },
    },
  },
  async (c) => c.json({ checks: await serviceOf(c).store.checks((await monitorOf(c)).monitor.id) }),
)
