import { CutShort } from '../lib/monitor/check/reader.ts'
import { openService } from '../lib/monitor/instance/open-service.ts'
import { flagSetting, textSetting } from '../lib/monitor/instance/variables.ts'
import { MONITOR_ID, opens } from '../lib/monitor/manage.ts'
import { Refusal } from '../lib/monitor/refusal.ts'
import type { Service } from '../lib/monitor/service.ts'
import { type StoredMonitor, StoreError } from '../lib/monitor/store.ts'
import { SealedError } from '../lib/monitor/vault.ts'
import { type Access, ADMIN, bearerToken, isAdmin, unauthorized } from './access.ts'
import type { AppContext } from './context.ts'
import { HttpProblem, toProblem } from './problem.ts'
import { limitClient, limitTarget } from './rate-limit.ts'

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
    services.get(c.req.raw) ?? openService(c.env ?? {}, { fetch, resolve, keepAlive: (work) => keepAlive(c, work) })
  services.set(c.req.raw, service)
  return service
}

/** The start of each link to this instance, without a trailing slash. */
export function publicUrl(c: AppContext): string {
  return textSetting(c.env ?? {}, 'PUBLIC_URL')?.replace(/\/+$/, '') ?? new URL(c.req.url).origin
}

/** Work that holds a claim, and so must reach its end even if the caller hangs up. */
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

/** The operator is not limited as a client, or `sync` could not create more than a few monitors a minute. */
export async function limitGuest(c: AppContext): Promise<void> {
  if (!(await isAdmin(c))) await limitClient(c)
}

/** For a route that makes this instance send a request to `url`. */
export async function limitCall(c: AppContext, url: string): Promise<void> {
  await limitGuest(c)
  await limitTarget(c, url)
}

export const OWNER: Access = {
  description: "Needs the monitor's token or the admin token.",
  security: [{ bearer: [] }],
  async admit(c) {
    const token = bearerToken(c)
    if (token && ((await opens(token, (await monitorOf(c)).monitor)) || (await isAdmin(c)))) return
    await limitClient(c)
    throw unauthorized(
      'This needs the token of this monitor, or the admin token. Send it as "Authorization: Bearer TOKEN".',
    )
  },
}

export const REGISTRATION: Access = {
  description: 'Needs the admin token, unless `OPEN_REGISTRATION` is true.',
  security: [{}, { bearer: [] }],
  admit: (c) => (flagSetting(c.env ?? {}, 'OPEN_REGISTRATION', false) ? limitGuest(c) : ADMIN.admit(c)),
}

export function toMonitorProblem(error: unknown): HttpProblem {
  if (error instanceof Refusal) return new HttpProblem(error.reason === 'missing' ? 404 : 409, error.message)
  if (error instanceof SealedError) return new HttpProblem(409, error.message)
  if (error instanceof StoreError || error instanceof CutShort) {
    const detail = `${error.message} This says nothing about the server.`
    return new HttpProblem(503, detail, { headers: { 'retry-after': '10' } })
  }
  return toProblem(error)
}
