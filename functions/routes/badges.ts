import { assertAllowed } from '../../lib/client/http/guard.ts'
import { type Badge, BadgeSchema, badgeSvg, monitorBadge } from '../../lib/monitor/badge.ts'
import { BADGE_SECONDS, type BadgeMemory, type BadgeService, endpointBadge } from '../../lib/monitor/endpoint-badge.ts'
import { sleep } from '../../lib/monitor/instance/open-service.ts'
import { ConfigError } from '../../lib/monitor/instance/variables.ts'
import { monitorStatusOf } from '../../lib/monitor/view.ts'
import { ONE_SHOT, PUBLIC, type RouteAccess } from '../access.ts'
import type { AppContext, Platform } from '../context.ts'
import { instanceOptions } from '../live.ts'
import { monitorOf, seeThrough, serviceOf } from '../monitor-access.ts'
import { limitClient, limitTarget } from '../rate-limit.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { BadgeQuerySchema } from '../schemas/monitor.ts'

export const badgeRoutes: Router = createRouter()

const tag = 'Badges'
const SVG = 'image/svg+xml'
const MONITOR_BADGE_SECONDS = 60

function respond(c: AppContext, badge: Badge, format: 'svg' | 'json', cacheControl: string): Response {
  c.header('cache-control', cacheControl)
  if (format === 'json') return c.json(badge)
  return c.body(badgeSvg(badge), 200, { 'content-type': SVG, 'content-security-policy': "default-src 'none'" })
}

for (const format of ['svg', 'json'] as const) {
  addRoute(badgeRoutes, {
    method: 'get',
    path: `/badge/{id}.${format}`,
    pattern: `/badge/:file{[^/]+\\.${format}}`,
    tag,
    summary: format === 'svg' ? "A monitor's badge" : "A monitor's badge, in shields.io's endpoint format",
    description: 'It reads stored state only, and says so when that is stale.',
    access: PUBLIC,
    responses: { 200: { description: 'The badge.', ...(format === 'svg' ? { text: [SVG] } : { json: BadgeSchema }) } },
    handle: async (c) => {
      const stored = await monitorOf(c, c.req.param('file')?.slice(0, -`.${format}`.length))
      const badge = monitorBadge(monitorStatusOf(stored, serviceOf(c).now()), stored.monitor)
      return respond(c, badge, format, `public, max-age=${MONITOR_BADGE_SECONDS}`)
    },
  })
}

/** Image proxies share a few addresses, so on an open instance only a badge that is not cached counts as a request. */
const OPEN_WHEN_CACHED: RouteAccess = {
  ...ONE_SHOT,
  admit: (c) => (c.var.settings.apiToken ? ONE_SHOT.admit(c) : undefined),
}

/** This is a one-shot route, so it works on an instance whose store is misconfigured. */
function badgeServiceOf(c: AppContext): BadgeService {
  try {
    return serviceOf(c)
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error
    return { http: instanceOptions(c), now: () => Date.now(), sleep }
  }
}

const memories = new WeakMap<Platform, BadgeMemory>()

addRoute(badgeRoutes, {
  method: 'get',
  path: '/badge',
  tag,
  summary: 'A badge for any endpoint',
  description: `It calls no tools, and is cached for ${BADGE_SECONDS} seconds.`,
  access: OPEN_WHEN_CACHED,
  query: BadgeQuerySchema,
  responses: { 200: { description: 'The badge.', json: BadgeSchema, text: [SVG] } },
  handle: async (c, { query: { endpoint, format = 'svg' } }) => {
    const [service, { platform, settings }] = [badgeServiceOf(c), c.var]
    const memory: BadgeMemory = memories.get(platform) ?? new Map()
    memories.set(platform, memory)
    const admit = async (): Promise<void> => {
      if (!settings.apiToken) await limitClient(c)
      await assertAllowed(endpoint, service.http)
      await limitTarget(c, endpoint)
    }
    const badge = await seeThrough(c, endpointBadge(service, memory, { endpoint, admit }))
    return respond(c, badge, format, `${settings.apiToken ? 'private' : 'public'}, max-age=${BADGE_SECONDS}`)
  },
})
