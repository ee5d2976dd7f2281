import { sha256Hex } from '../lib/base/bytes.ts'
import type { AppContext } from './context.ts'
import { HttpProblem } from './problem.ts'
import { limitClient } from './rate-limit.ts'

export type TokenKind = 'api' | 'admin' | 'monitor' | 'receipt'

/** Who may use a route: the check, and how the API reference describes it. */
export interface RouteAccess {
  description: string
  /** The least token that it takes. The admin token does for any other. */
  token?: TokenKind
  security: Record<string, string[]>[]
  /** Throws an `HttpProblem` to refuse. */
  admit(c: AppContext): void | Promise<void>
}

export function bearerToken(c: AppContext): string | undefined {
  return /^Bearer +(\S+)$/i.exec(c.req.header('authorization')?.trim() ?? '')?.[1]
}

async function presents(c: AppContext, expected: string | undefined): Promise<boolean> {
  const token = bearerToken(c)
  // Comparing hashes, the time taken says nothing about the token.
  return !!token && !!expected && (await sha256Hex(token)) === (await sha256Hex(expected))
}

export function isAdmin(c: AppContext): Promise<boolean> {
  return presents(c, c.var.settings.adminToken)
}

export function unauthorized(detail: string): HttpProblem {
  return new HttpProblem(401, detail, { headers: { 'www-authenticate': 'Bearer realm="mcp-lookout"' } })
}

export const PUBLIC: RouteAccess = { description: '', security: [], admit() {} }

export const ONE_SHOT: RouteAccess = {
  description: 'Open, unless `API_TOKEN` is set: then it needs that or the admin token.',
  token: 'api',
  security: [{}, { bearer: [] }],
  async admit(c) {
    const { apiToken } = c.var.settings
    await limitClient(c)
    if (!apiToken || (await presents(c, apiToken)) || (await isAdmin(c))) return
    throw unauthorized('This instance needs its API token. Send it as "Authorization: Bearer TOKEN".')
  },
}

export const ADMIN: RouteAccess = {
  description: 'Needs the admin token.',
  token: 'admin',
  security: [{ bearer: [] }],
  async admit(c) {
    if (await isAdmin(c)) return
    await limitClient(c)
    throw unauthorized(
      c.var.settings.adminToken
        ? 'This needs the admin token. Send it as "Authorization: Bearer TOKEN".'
        : 'This needs the admin token, and the instance has none. Its operator can set ADMIN_TOKEN.',
    )
  },
}

/** Calling tools that may change things is for the instance's owner alone, and never by a link. */
export async function admitProbeChoice(
  c: AppContext,
  choice: { probe?: string; probeTools?: string[] },
): Promise<void> {
  if (choice.probe !== 'all' && !choice.probeTools?.length) return
  if (['POST', 'PATCH'].includes(c.req.method) && (await isAdmin(c))) return
  throw new HttpProblem(
    403,
    'probe "all" and probeTools can call tools that change things, so they need a POST or PATCH with the admin token.',
  )
}

/** Broken bodies end some servers, so a stranger's request never sends them. Its probes are skipped instead. */
export async function maySendBrokenBodies(c: AppContext): Promise<boolean> {
  return c.var.settings.localOnly || isAdmin(c)
}
