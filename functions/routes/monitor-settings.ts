import type * as z from 'zod'
import { parseInput } from '../../lib/model/parse-input.ts'
import { applyEdit } from '../../lib/monitor/edit.ts'
import { findMonitors } from '../../lib/monitor/fleet/find.ts'
import { draftMonitor, needsCheck, registerMonitor, rotateToken, updateMonitor } from '../../lib/monitor/manage.ts'
import { createOnce } from '../../lib/monitor/repeatable.ts'
import { CreateMonitorSchema, EditMonitorSchema } from '../../lib/monitor/settings.ts'
import type { PageOfMonitors, StoredMonitor } from '../../lib/monitor/store.ts'
import { monitorView, unwatchedHint } from '../../lib/monitor/view.ts'
import { withFault } from '../../lib/monitor/webhooks/view.ts'
import { ADMIN, admitProbeChoice } from '../access.ts'
import type { AppContext } from '../context.ts'
import { repeatingCaller } from '../idempotency.ts'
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
  ListQuerySchema,
  MonitorListSchema,
  MonitorSchema,
  TokenSchema,
} from '../schemas/monitor.ts'

export const monitorSettingsRoutes: Router = createRouter()

const tag = 'Monitors'

export function present(c: AppContext, stored: StoredMonitor): z.infer<typeof MonitorSchema> {
  const base = publicUrl(c)
  const view = monitorView(stored, serviceOf(c).now())
  return { ...view, badgeUrl: `${base}/badge/${view.id}.svg`, statusUrl: `${base}/m/${view.id}` }
}

type Draft = Awaited<ReturnType<typeof draftMonitor>>

async function create(
  c: AppContext,
  request: z.infer<typeof CreateMonitorSchema>,
): Promise<{ draft: Draft; stored: StoredMonitor }> {
  const [service, caller] = [serviceOf(c), await repeatingCaller(c)]
  const makeDraft = async (): Promise<Draft> => {
    const draft = await draftMonitor(service, request)
    await limitTarget(c, request.endpoint)
    return draft
  }
  if (caller) return seeThrough(c, createOnce(service, { ...caller, request }, makeDraft))
  const draft = await makeDraft()
  return { draft, stored: await registerMonitor(service, draft.monitor) }
}

addRoute(monitorSettingsRoutes, {
  method: 'post',
  path: '/v1/monitors',
  tag,
  summary: 'Create a monitor, and take its first snapshot',
  description:
    'With an `Idempotency-Key` header, a repeat within a day makes no second monitor, and gives the same token and secrets. Without the admin token, use a random UUID, and repeat before you use the token.',
  access: REGISTRATION,
  body: CreateMonitorSchema,
  responses: { 201: { description: 'Its token and secrets are shown this once.', json: CreatedMonitorSchema } },
  handle: async (c, { body }) => {
    await admitProbeChoice(c, { probe: body.probe ?? undefined, probeTools: body.probeTools })
    const { draft, stored } = await create(c, body)
    const { monitor, token, webhooks } = draft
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
  summary: 'List or search the monitors',
  access: ADMIN,
  query: ListQuerySchema,
  responses: {
    200: {
      description: 'One page. There are more as long as it has a `nextCursor`.',
      json: MonitorListSchema,
    },
  },
  handle: async (c, { query }) => {
    const { cursor, limit, ...filters } = query
    const search = {
      ...query,
      health: c.req.queries('health')?.flatMap((health) => parseInput(ListQuerySchema, { health }).health ?? []),
      tags: c.req.queries('tag')?.filter(Boolean),
      approved: query.approved && query.approved === 'true',
    }
    const service = serviceOf(c)
    const isSearch = Object.keys(filters).length > 0
    const { indexed: _, ...page }: PageOfMonitors & { indexed?: number } = await (isSearch
      ? findMonitors(service, search)
      : service.store.list({ cursor, limit }))
    return c.json({
      ...page,
      monitors: page.monitors.map((stored) => present(c, stored)),
      maxMonitors: service.maxMonitors,
    })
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
