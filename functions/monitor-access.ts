import type * as z from 'zod'
import { openService } from '../lib/monitor/instance/open-service.ts'
import { flagSetting, publicUrlSetting } from '../lib/monitor/instance/variables.ts'
import { isTokenOf } from '../lib/monitor/manage.ts'
import { MONITOR_ID } from '../lib/monitor/records.ts'
import { noteTokenUse } from '../lib/monitor/repeatable.ts'
import type { Service } from '../lib/monitor/service.ts'
import type { StoredMonitor } from '../lib/monitor/store.ts'
import { ADMIN, bearerToken, isAdmin, type RouteAccess, unauthorized } from './access.ts'
import type { AppContext } from './context.ts'
import { HttpProblem } from './problem.ts'
import { limitClient, limitTarget } from './rate-limit.ts'
import { addRoute, type Router, type RouteSpec } from './route.ts'

const services = new WeakMap<Request, Service>()
const monitors = new WeakMap<Request, StoredMonitor>()

function keepAlive(c: AppContext, work: Promise<unknown>): void {
  try {
    c.executionCtx.waitUntil(work)
  } catch {
    // Only a Worker has an execution context. Elsewhere the process outlives the request anyway.
  }
}

export function serviceOf(c: AppContext): Service {
  const { fetch, resolve } = c.var.platform
  const service =
    services.get(c.req.raw) ??
    openService(c.env ?? {}, {
      fetch,
      resolve,
      origin: new URL(c.req.url).origin,
      keepAlive: (work) => keepAlive(c, work),
    })
  services.set(c.req.raw, service)
  return service
}

/** The start of each link to this instance, without a trailing slash. */
export function publicUrl(c: AppContext): string {
  return publicUrlSetting(c.env ?? {}) ?? new URL(c.req.url).origin
}

/** Keeps work that holds a claim running to its end, even if the caller hangs up. */
export function seeThrough<Result>(c: AppContext, work: Promise<Result>): Promise<Result> {
  const settled = work.catch(() => {})
  keepAlive(c, settled)
  return work
}

/** The monitor of this id, read once for each request. It checks no token. */
export async function monitorOf(c: AppContext, id = c.req.param('id') ?? ''): Promise<StoredMonitor> {
  const stored = monitors.get(c.req.raw) ?? (MONITOR_ID.test(id) && (await serviceOf(c).store.load(id)))
  if (stored) {
    monitors.set(c.req.raw, stored)
    return stored
  }
  await limitGuest(c)
  throw new HttpProblem(404, 'There is no such monitor.')
}

/** Rate-limits every client but the admin, or `sync` could not create more than a few monitors a minute. */
export async function limitGuest(c: AppContext): Promise<void> {
  if (!(await isAdmin(c))) await limitClient(c)
}

/** Rate-limits a route that makes this instance send a request to `url`. */
export async function limitCall(c: AppContext, url: string): Promise<void> {
  await limitGuest(c)
  await limitTarget(c, url)
}

const OWNER: RouteAccess = {
  description: "Needs the monitor's token or the admin token.",
  token: 'monitor',
  security: [{ bearer: [] }],
  async admit(c) {
    const token = bearerToken(c)
    if (token) {
      const { monitor } = await monitorOf(c)
      if (await isTokenOf(token, monitor)) return noteTokenUse(serviceOf(c), monitor)
      if (await isAdmin(c)) return
    }
    await limitClient(c)
    throw unauthorized(
      'This needs the token of this monitor, or the admin token. Send it as "Authorization: Bearer TOKEN".',
    )
  },
}

export const REGISTRATION: RouteAccess = {
  description: 'Needs the admin token, unless `OPEN_REGISTRATION` is true.',
  token: 'admin',
  security: [{}, { bearer: [] }],
  admit: (c) => (flagSetting(c.env ?? {}, 'OPEN_REGISTRATION', false) ? limitGuest(c) : ADMIN.admit(c)),
}

type Owned = StoredMonitor & { service: Service }

/** Adds a route for a monitor's owner. The handler is given the monitor and the service. */
export function addOwnerRoute<Body extends z.ZodType = z.ZodUndefined, Query extends z.ZodObject = z.ZodObject>(
  router: Router,
  spec: Omit<RouteSpec<Body, Query, Owned>, 'tag' | 'access'> & { tag?: string },
): void {
  addRoute<Body, Query>(router, {
    tag: 'Monitors',
    ...spec,
    access: OWNER,
    handle: async (c, input) => spec.handle(c, { ...input, ...(await monitorOf(c)), service: serviceOf(c) }),
  })
}
