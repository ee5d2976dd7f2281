import { hasStore, sharingSettings } from '../../lib/monitor/instance/sharing.ts'
import { SHARE_LIMITS } from '../../lib/monitor/share/limits.ts'
import {
  deleteSharedReport,
  idOfReceipt,
  readSharedReport,
  type SharedReport,
  shareReport,
} from '../../lib/monitor/share/shared-reports.ts'
import { bearerToken, isAdmin, ONE_SHOT, PUBLIC, type RouteAccess, unauthorized } from '../access.ts'
import type { AppContext } from '../context.ts'
import { limitGuest, publicUrl, serviceOf } from '../monitor-access.ts'
import { RECEIPT_HEADER } from '../pages/receipt-header.ts'
import { PAGE_ROUTE, pageResponse, problemPage } from '../pages/respond.ts'
import { HttpProblem, toProblem } from '../problem.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { ReportSchema } from '../schemas/report.ts'
import { ShareRequest, ShareSchema } from '../schemas/share.ts'

export const sharedReportRoutes: Router = createRouter()

const TAG = 'Shared reports'
const NOT_INDEXED = { 'x-robots-tag': 'noindex, nofollow' }

const SHARER: RouteAccess = {
  description: "Needs the report's receipt as the token, or the admin token.",
  token: 'receipt',
  security: [{ bearer: [] }],
  async admit(c) {
    await limitGuest(c)
    if ((await idOfReceipt(bearerToken(c) ?? '')) === c.req.param('id') || (await isAdmin(c))) return
    throw unauthorized(`This needs the report's receipt, or the admin token. Send it as "Authorization: Bearer TOKEN".`)
  },
}

async function sharedReportOf(c: AppContext): Promise<SharedReport> {
  await limitGuest(c)
  const shared = hasStore(c.env ?? {}) && (await readSharedReport(serviceOf(c), c.req.param('id') ?? ''))
  if (shared) return shared
  throw new HttpProblem(
    404,
    `A shared report is kept for ${SHARE_LIMITS.days} days. This one has expired or was deleted, or its link is incomplete. If it was shared just now, try again in a minute.`,
  )
}

addRoute(sharedReportRoutes, {
  method: 'post',
  path: '/v1/reports',
  tag: TAG,
  summary: 'Share a report that this instance made',
  description: `Anyone with the link can read it for ${SHARE_LIMITS.days} days. Its secrets are masked, but tools that only your credentials can see are not. \`/v1/validate\` gives the receipt in its header \`${RECEIPT_HEADER}\`, unless \`rules\` or \`profiles\` were used.`,
  access: ONE_SHOT,
  body: ShareRequest,
  responses: { 201: { description: 'The link. One report always gets the same.', json: ShareSchema } },
  async handle(c, { body }) {
    const sharing = sharingSettings(c.env ?? {})
    if ('whyNot' in sharing) throw new HttpProblem(409, sharing.whyNot)
    const { id, expiresAt } = await shareReport(serviceOf(c), sharing, body)
    return c.json({ id, url: `${publicUrl(c)}/r/${id}`, expiresAt }, 201)
  },
})

addRoute(sharedReportRoutes, {
  method: 'get',
  path: '/v1/reports/{id}',
  tag: TAG,
  summary: 'Read a shared report',
  access: PUBLIC,
  responses: { 200: { description: 'The report, with its secrets masked.', json: ReportSchema } },
  handle: async (c) => c.json((await sharedReportOf(c)).report as object, 200, NOT_INDEXED),
})

addRoute(sharedReportRoutes, {
  method: 'delete',
  path: '/v1/reports/{id}',
  tag: TAG,
  summary: 'Stop sharing a report',
  access: SHARER,
  responses: { 204: { description: 'It is gone, or was already.' } },
  async handle(c) {
    const [service, id] = [serviceOf(c), c.req.param('id') ?? '']
    // Anyone can make up a receipt with its id, and that must not cost a write.
    if (await readSharedReport(service, id)) await deleteSharedReport(service, id)
    return c.body(null, 204)
  },
})

addRoute(sharedReportRoutes, {
  ...PAGE_ROUTE,
  path: '/r/{id}',
  summary: 'A shared report',
  responses: { ...PAGE_ROUTE.responses, 404: { description: 'It has expired, or never was.', text: ['text/html'] } },
  async handle(c) {
    try {
      const props = { ...(await sharedReportOf(c)), id: c.req.param('id') ?? '' }
      return await pageResponse(({ SharedReportPage }) => SharedReportPage(props), { headers: NOT_INDEXED })
    } catch (error) {
      return problemPage(toProblem(error), 'Report not found')
    }
  },
})
