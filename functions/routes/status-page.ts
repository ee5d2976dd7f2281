import { RETENTION, type StoredMonitor } from '../../lib/monitor/store.ts'
import { monitorView } from '../../lib/monitor/view.ts'
import type { AppContext } from '../context.ts'
import { monitorOf, publicUrl, serviceOf } from '../monitor-access.ts'
import { ATOM_TYPE, atomFeed, feedPath } from '../pages/feed.ts'
import { publicStatus, type StatusPage } from '../pages/monitor-status.ts'
import { securityHeaders } from '../pages/policy.ts'
import { PAGE_ROUTE, pageResponse } from '../pages/respond.ts'
import { HttpProblem, toProblem } from '../problem.ts'
import { addRoute, createRouter, type Router } from '../route.ts'

export const statusPageRoutes: Router = createRouter()

async function readPublicStatus(c: AppContext, stored: StoredMonitor): Promise<StatusPage | undefined> {
  const { id, public: isPublic } = stored.monitor
  if (!isPublic) return undefined
  const { store, now } = serviceOf(c)
  const [checks, events] = await Promise.all([store.checks(id), store.events(id, RETENTION.events)])
  return publicStatus({ monitor: monitorView(stored, now()), checks, events })
}

function problemPage({ status, message, extras }: HttpProblem): Promise<Response> {
  const title = status === 404 ? 'Monitor not found' : 'This page cannot be shown now'
  return pageResponse(({ ProblemPage }) => ProblemPage({ title, detail: message }), { status, headers: extras.headers })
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
      return problemPage(toProblem(error))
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
