import { QSTASH_PATH } from '../lib/monitor/instance/upstash.ts'
import type { AppContext } from './context.ts'
import { LOGIN_RETURN_PATH } from './pages/login-path.ts'
import { HttpProblem } from './problem.ts'

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i

/**
 * A local instance can reach private addresses, so a page of another site must not be able to drive it:
 * not by DNS rebinding (a foreign Host), and not by a form, an image or a fetch.
 */
export function refuseForeignCallers(c: AppContext): void {
  // QStash comes through a tunnel, under the host of PUBLIC_URL, and that route does nothing without its signature.
  if (c.req.path === QSTASH_PATH) return
  const host = c.req.header('host') ?? new URL(c.req.url).host
  if (!LOOPBACK_HOST.test(host)) {
    throw new HttpProblem(403, 'This local instance answers only to the hosts 127.0.0.1 and localhost.')
  }
  // An issuer sends the browser to this page, which is the same for every request and changes nothing.
  if (c.req.method === 'GET' && c.req.path === LOGIN_RETURN_PATH) return
  const origin = c.req.header('origin')
  const site = c.req.header('sec-fetch-site') ?? 'none'
  if ((origin !== undefined && origin !== `http://${host}`) || !['none', 'same-origin'].includes(site)) {
    throw new HttpProblem(403, "This local instance does not answer another site's page. Type its address instead.")
  }
}
