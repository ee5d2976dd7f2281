import * as z from 'zod'
import { tokensOfReport } from '../../lib/model/tokens.ts'
import { uptimeDays } from '../../lib/monitor/history/days.ts'
import { KEPT } from '../../lib/monitor/history/records.ts'
import { DaySchema, VersionListSchema } from '../../lib/monitor/history/schemas.ts'
import { compareVersions, listVersions, snapshotOf } from '../../lib/monitor/history/versions.ts'
import { approveVersion } from '../../lib/monitor/manage.ts'
import { PUBLIC } from '../access.ts'
import { respondWithComparison, TEXT_TYPES } from '../formats.ts'
import { addOwnerRoute, limitGuest, monitorOf, serviceOf } from '../monitor-access.ts'
import { HttpProblem } from '../problem.ts'
import { PublicMonitorSchema, publicMonitor } from '../public-monitor.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { ComparisonSchema } from '../schemas/comparison.ts'
import {
  ApproveSchema,
  CompareVersionsQuerySchema,
  SnapshotQuerySchema,
  UptimeQuerySchema,
} from '../schemas/history.ts'
import { MonitorSchema } from '../schemas/monitor.ts'
import { ReportSchema } from '../schemas/report.ts'
import { present } from './monitor-settings.ts'

export const monitorHistoryRoutes: Router = createRouter()

addOwnerRoute(monitorHistoryRoutes, {
  method: 'get',
  path: '/v1/monitors/{id}/versions',
  summary: 'The distinct versions of a server, and their approvals',
  responses: {
    200: { description: `The last ${KEPT.versions} and the approved one, newest first.`, json: VersionListSchema },
  },
  handle: async (c, { service, ...stored }) => c.json(await listVersions(service, stored)),
})

addOwnerRoute(monitorHistoryRoutes, {
  method: 'get',
  path: '/v1/monitors/{id}/snapshot',
  summary: 'The last good report, or that of an earlier version',
  description: 'What a check did not see has its last seen value. A version that is not kept gives 404.',
  query: SnapshotQuerySchema,
  responses: { 200: { description: "As of that version's last full check or change.", json: ReportSchema } },
  handle: async (c, { service, query, ...stored }) => {
    const report = await snapshotOf(service, stored, query.at ?? query.version ?? 'current')
    return c.json({ ...report, tokens: tokensOfReport(report) } as object)
  },
})

addOwnerRoute(monitorHistoryRoutes, {
  method: 'get',
  path: '/v1/monitors/{id}/compare',
  summary: 'What changed between two versions',
  description: "It shows every difference, those that the monitor's `ignore` names too.",
  query: CompareVersionsQuerySchema,
  responses: { 200: { description: 'The comparison.', json: ComparisonSchema, text: TEXT_TYPES } },
  handle: async (c, { service, query, ...stored }) =>
    respondWithComparison(c, query.format, await compareVersions(service, stored, query), {}),
})

addOwnerRoute(monitorHistoryRoutes, {
  method: 'get',
  path: '/v1/monitors/{id}/uptime',
  summary: "A monitor's daily totals and latency",
  query: UptimeQuerySchema,
  responses: {
    200: { description: 'The days that had a check, oldest first.', json: z.object({ days: z.array(DaySchema) }) },
  },
  handle: async (c, { service, query, ...stored }) =>
    c.json({ days: await uptimeDays(service, stored, Math.min(query.days, KEPT.days)) }),
})

addOwnerRoute(monitorHistoryRoutes, {
  method: 'post',
  path: '/v1/monitors/{id}/approve',
  summary: 'Approve one version of the server',
  description: 'It replaces the last approval. If the server is at another version, `status.approved` is false.',
  body: ApproveSchema,
  responses: { 200: { description: 'The monitor.', json: MonitorSchema } },
  handle: async (c, { service, body, ...stored }) => {
    await limitGuest(c)
    return c.json(present(c, { ...stored, monitor: await approveVersion(service, stored.monitor, body.version) }))
  },
})

addRoute(monitorHistoryRoutes, {
  method: 'get',
  path: '/m/{id}.json',
  pattern: '/m/:file{[^/]+\\.json}',
  tag: 'Monitors',
  summary: "A public monitor's status",
  description: 'For a gateway or a CI job. It reads stored state only. A private monitor gives 404.',
  access: PUBLIC,
  responses: { 200: { description: 'Its health, and whether its version is approved.', json: PublicMonitorSchema } },
  handle: async (c) => {
    const stored = await monitorOf(c, c.req.param('file')?.slice(0, -'.json'.length))
    if (!stored.monitor.public) throw new HttpProblem(404, 'Only a public monitor shows its status without a token.')
    return c.json(publicMonitor(stored, serviceOf(c).now()), 200, { 'access-control-allow-origin': '*' })
  },
})
