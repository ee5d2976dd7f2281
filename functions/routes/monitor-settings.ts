import * as z from 'zod'
import { applyEdit } from '../../lib/monitor/edit.ts'
import { draftMonitor, needsCheck, registerMonitor, rotateToken, updateMonitor } from '../../lib/monitor/manage.ts'
import { CreateMonitorSchema, EditMonitorSchema } from '../../lib/monitor/settings.ts'
import type { StoredMonitor } from '../../lib/monitor/store.ts'
import { monitorView, unwatchedHint } from '../../lib/monitor/view.ts'
import { withFault } from '../../lib/monitor/webhooks/view.ts'
import { ADMIN, admitProbeChoice } from '../access.ts'
import type { AppContext } from '../context.ts'
import {
  addOwnerRoute,
  limitCall,
  limitGuest,
  publicUrl,
  REGISTRATION,
  seeThrough,
  serviceOf,
} from '../monitor-access.ts'
import { limitTarget } from '../rate-limit.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import {
  CreatedMonitorSchema,
  EditedMonitorSchema,
  EditQuerySchema,
  MonitorSchema,
  PageQuerySchema,
  TokenSchema,
} from '../schemas/monitor.ts'

export const monitorSettingsRoutes: Router = createRouter()

const tag = 'Monitors'

export function present(c: AppContext, stored: StoredMonitor): z.infer<typeof MonitorSchema> {
  const base = publicUrl(c)
  const view = monitorView(stored, serviceOf(c).now())
  return { ...view, badgeUrl: `${base}/badge/${view.id}.svg`, statusUrl: `${base}/m/${view.id}` }
}

addRoute(monitorSettingsRoutes, {
  method: 'post',
  path: '/v1/monitors',
  tag,
  summary: 'Create a monitor, and take its first snapshot',
  access: REGISTRATION,
  body: CreateMonitorSchema,
  responses: { 201: { description: 'Its token and secrets are shown this once.', json: CreatedMonitorSchema } },
  handle: async (c, { body }) => {
    await admitProbeChoice(c, { probe: body.probe ?? undefined, probeTools: body.probeTools })
    const { monitor, token, webhooks } = await draftMonitor(serviceOf(c), body)
    await limitTarget(c, body.endpoint)
    const stored = await registerMonitor(serviceOf(c), monitor)
    const view = present(c, stored)
    return c.json({ ...view, token, webhooks, hint: unwatchedHint(view.status) }, 201, {
      location: `/v1/monitors/${monitor.id}`,
    })
  },
})

addRoute(monitorSettingsRoutes, {
  method: 'get',
  path: '/v1/monitors',
  tag,
  summary: 'List the monitors',
  access: ADMIN,
  query: PageQuerySchema,
  responses: {
    200: {
      description: 'One page. There are more as long as it has a `nextCursor`.',
      json: z.object({ monitors: z.array(MonitorSchema), nextCursor: z.string().optional() }),
    },
  },
  handle: async (c, { query }) => {
    const { monitors, nextCursor } = await serviceOf(c).store.list(query)
    return c.json({ monitors: monitors.map((stored) => present(c, stored)), nextCursor })
  },
})

addOwnerRoute(monitorSettingsRoutes, {
  method: 'get',
  path: '/v1/monitors/{id}',
  summary: "A monitor's settings and status",
  responses: { 200: { description: 'Without its secrets.', json: MonitorSchema } },
  handle: async (c, stored) => c.json(present(c, stored)),
})

addOwnerRoute(monitorSettingsRoutes, {
  method: 'patch',
  path: '/v1/monitors/{id}',
  summary: "Change a monitor's settings",
  description:
    'What is left out stays as it is, except that headers and `oauth` do not follow the endpoint to another origin.',
  query: EditQuerySchema,
  body: EditMonitorSchema,
  responses: { 200: { description: "A new webhook's secret is shown this once.", json: EditedMonitorSchema } },
  handle: async (c, { body, query, service, ...before }) => {
    const edited = await applyEdit(service, before.monitor, body)
    const { monitor, changed, webhooks } = edited
    // Permission to call every tool was given for one endpoint and its credentials, so changing those needs it again.
    if (changed.some((field) => ['endpoint', 'headers', 'oauth', 'probe', 'probeTools'].includes(field))) {
      await admitProbeChoice(c, { probe: monitor.probe ?? undefined, probeTools: monitor.probeTools })
    }
    if (query.dryRun === 'true') {
      await limitGuest(c)
      return c.json({ ...present(c, { ...before, monitor }), changed })
    }
    await (needsCheck(before.monitor, edited) ? limitCall(c, monitor.endpoint) : limitGuest(c))
    const stored = await seeThrough(c, updateMonitor(service, before, edited))
    const shown = webhooks.map((view) => withFault(view, stored.webhookFaults))
    return c.json({ ...present(c, stored), webhooks: shown, changed })
  },
})

addOwnerRoute(monitorSettingsRoutes, {
  method: 'delete',
  path: '/v1/monitors/{id}',
  summary: 'Delete a monitor and its history',
  responses: { 204: { description: 'It is gone.' } },
  handle: async (c, { service, monitor }) => {
    await service.store.remove(monitor.id)
    return c.body(null, 204)
  },
})

addOwnerRoute(monitorSettingsRoutes, {
  method: 'post',
  path: '/v1/monitors/{id}/rotate',
  summary: "Replace a monitor's token",
  responses: { 200: { description: 'The old token no longer works.', json: TokenSchema } },
  handle: async (c, { service, monitor }) => {
    await limitGuest(c)
    return c.json({ token: await rotateToken(service, monitor) })
  },
})
