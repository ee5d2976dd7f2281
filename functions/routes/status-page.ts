import { PUBLIC_PAGE_LENGTH, publicPage } from '../../lib/monitor/fleet/public-page.ts'
import { uptimeDays } from '../../lib/monitor/history/days.ts'
import { RETENTION, type StoredMonitor } from '../../lib/monitor/store.ts'
import { monitorView } from '../../lib/monitor/view.ts'
import type { AppContext } from '../context.ts'
import { limitGuest, monitorOf, publicUrl, serviceOf } from '../monitor-access.ts'
import { ATOM_TYPE, atomFeed, feedPath } from '../pages/feed.ts'
import { LOGIN_RETURN_PATH } from '../pages/login-path.ts'
import { publicStatus, type StatusPage } from '../pages/monitor-status.ts'
import { securityHeaders } from '../pages/policy.ts'
import { PAGE_ROUTE, pageResponse, problemPage } from '../pages/respond.ts'
import { DAYS_SHOWN } from '../pages/uptime.ts'
import { HttpProblem, toProblem } from '../problem.ts'
import { publicMonitor } from '../public-monitor.ts'
import { addRoute, createRouter, type Router } from '../route.ts'

export const statusPageRoutes: Router = createRouter()

async function readPublicStatus(c: AppContext, stored: StoredMonitor): Promise<StatusPage | undefined> {
  const { id, public: isPublic } = stored.monitor
  if (!isPublic) return undefined
  const service = serviceOf(c)
  const [checks, events, days] = await Promise.all([
    service.store.checks(id),
    service.store.events(id, RETENTION.events),
    uptimeDays(service, stored, DAYS_SHOWN),
  ])
  return publicStatus({ monitor: monitorView(stored, service.now()), checks, events, days })
}

addRoute(statusPageRoutes, {
  ...PAGE_ROUTE,
  path: '/m/{id}',
  summary: "A monitor's status page",
  description: "A public monitor's page shows the origin of its endpoint. A private one's asks for the token.",
  responses: { ...PAGE_ROUTE.responses, 404: { description: 'There is no such monitor.', text: ['text/html'] } },
  handle: async (c) => {
    try {
      const stored = await monitorOf(c)
      const props = { id: stored.monitor.id, page: await readPublicStatus(c, stored) }
      return await pageResponse(({ MonitorPage }) => MonitorPage(props), { allow: "connect-src 'self'" })
    } catch (error) {
      return problemPage(toProblem(error), 'Monitor not found')
    }
  },
})

addRoute(statusPageRoutes, {
  ...PAGE_ROUTE,
  path: feedPath('{id}'),
  summary: "A public monitor's events, as an Atom feed",
  responses: { 200: { description: 'Newest first.', text: [ATOM_TYPE] } },
  handle: async (c) => {
    const page = await readPublicStatus(c, await monitorOf(c))
    if (!page) throw new HttpProblem(404, 'Only a public monitor has a feed.')
    return c.body(atomFeed(page, publicUrl(c)), 200, {
      'content-type': `${ATOM_TYPE}; charset=utf-8`,
      ...securityHeaders(),
    })
  },
})

addRoute(statusPageRoutes, {
  ...PAGE_ROUTE,
  path: '/status',
  summary: 'The public monitors, worst first',
  description: `It needs no JavaScript, and links to the next ${PUBLIC_PAGE_LENGTH}.`,
  handle: async (c) => {
    try {
      await limitGuest(c)
      const [service, position] = [serviceOf(c), Math.max(0, Number.parseInt(c.req.query('cursor') ?? '', 10) || 0)]
      const page = await publicPage(service, position, (stored) => publicMonitor(stored, service.now()))
      const list = { ...page, monitors: page.rows, nextCursor: page.nextCursor, at: new Date(page.at).toISOString() }
      return await pageResponse(({ StatusListPage }) => StatusListPage(list))
    } catch (error) {
      return problemPage(toProblem(error), 'Monitor not found')
    }
  },
})

addRoute(statusPageRoutes, {
  ...PAGE_ROUTE,
  path: '/monitors',
  summary: 'Every monitor for the admin token, or else those that the browser remembers',
  handle: () => pageResponse(({ DashboardPage }) => DashboardPage(), { allow: "connect-src 'self'" }),
})

addRoute(statusPageRoutes, {
  ...PAGE_ROUTE,
  path: LOGIN_RETURN_PATH,
  summary: "Finish a login that began on a monitor's page",
  description: 'The page is the same for every query. Its script finishes only a login that its own tab began.',
  handle: () => pageResponse(({ LoginReturnPage }) => LoginReturnPage(), { allow: "connect-src 'self'" }),
})
