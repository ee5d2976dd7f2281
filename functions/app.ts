import { readSettings } from '../lib/monitor/instance/variables.ts'
import type { AppContext, Platform } from './context.ts'
import { refuseForeignCallers } from './local-only.ts'
import { HttpProblem, problemResponse } from './problem.ts'
import { createRouter, type Router } from './route.ts'
import { badgeRoutes } from './routes/badges.ts'
import { healthRoutes } from './routes/health.ts'
import { liveRoutes } from './routes/live.ts'
import { answerLostReader } from './routes/lost-reader.ts'
import { mcpRoutes } from './routes/mcp.ts'
import { monitorCheckRoutes } from './routes/monitor-checks.ts'
import { monitorHistoryRoutes } from './routes/monitor-history.ts'
import { monitorLoginRoutes } from './routes/monitor-login.ts'
import { monitorSettingsRoutes } from './routes/monitor-settings.ts'
import { monitorWebhookRoutes } from './routes/monitor-webhooks.ts'
import { offlineRoutes } from './routes/offline.ts'
import { addOpenApiRoute } from './routes/openapi.ts'
import { operationRoutes } from './routes/operations.ts'
import { pageRoutes } from './routes/pages.ts'
import { qstashRoutes } from './routes/qstash.ts'
import { addReferenceRoutes } from './routes/reference.ts'
import { sharedReportRoutes } from './routes/shared-reports.ts'

function noSuchRoute(app: Router, c: AppContext): HttpProblem {
  const allowed = ['GET', 'POST', 'PATCH', 'DELETE'].filter((method) =>
    app.router.match(method, c.req.path)[0].some(([[, route]]) => route.method === method),
  )
  if (allowed.length === 0) return new HttpProblem(404, 'There is no such route. /openapi.json lists them all.')
  return new HttpProblem(405, `This route takes ${allowed.join(' or ')}.`, { headers: { allow: allowed.join(', ') } })
}

/**
 * The whole HTTP surface, for any runtime.
 *
 * @example
 * const app = createApp({ clientAddress: (c) => c.req.header('cf-connecting-ip') ?? 'unknown' })
 * await app.request('/healthz', {}, { API_TOKEN: 'secret' })
 */
export function createApp(platform: Platform): Router {
  const app = createRouter()
  app.use(async (c, next) => {
    c.set('platform', platform)
    c.set('settings', readSettings(c.env ?? {}))
    if (c.var.settings.localOnly) refuseForeignCallers(c)
    await next()
    c.header('x-content-type-options', 'nosniff')
    if (!c.res.headers.has('cache-control')) c.header('cache-control', 'no-store')
  })
  for (const routes of [
    healthRoutes,
    liveRoutes,
    sharedReportRoutes,
    offlineRoutes,
    mcpRoutes,
    monitorSettingsRoutes,
    monitorCheckRoutes,
    monitorHistoryRoutes,
    monitorLoginRoutes,
    monitorWebhookRoutes,
    badgeRoutes,
    qstashRoutes,
    operationRoutes,
    pageRoutes,
  ]) {
    app.route('/', routes)
  }
  addReferenceRoutes(app, addOpenApiRoute(app))
  app.notFound((c) => answerLostReader(c) ?? problemResponse(noSuchRoute(app, c)))
  app.onError(problemResponse)
  return app
}
