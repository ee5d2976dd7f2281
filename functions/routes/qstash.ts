import { readAtMost } from '../../lib/base/bytes.ts'
import { parseInput } from '../../lib/model/parse-input.ts'
import { doWork } from '../../lib/monitor/dispatch/qstash.ts'
import { isSignedByQStash, type QStashSettings, WorkSchema } from '../../lib/monitor/dispatch/qstash-client.ts'
import { QSTASH_PATH, qstashSettings } from '../../lib/monitor/instance/upstash.ts'
import type { RouteAccess } from '../access.ts'
import { readJsonBody } from '../body.ts'
import type { AppContext } from '../context.ts'
import { seeThrough, serviceOf } from '../monitor-access.ts'
import { HttpProblem, toProblem } from '../problem.ts'
import { addRoute, createRouter, type Router } from '../route.ts'

export const qstashRoutes: Router = createRouter()

/** The most that is read before the sender is known. Our own messages are far smaller. */
const MAX_MESSAGE_BYTES = 64 * 1024

/** The signature covers the body's bytes, so the handler checks it, as it reads them. */
const SIGNED: RouteAccess = {
  description: 'Needs an `Upstash-Signature` made with either signing key, for this body and for `PUBLIC_URL`.',
  security: [],
  admit() {},
}

async function signedBody(c: AppContext, settings: QStashSettings): Promise<string> {
  const signature = c.req.header('upstash-signature')
  const bytes = signature && c.req.raw.body ? await readAtMost(c.req.raw.body, MAX_MESSAGE_BYTES) : undefined
  const body = bytes && new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes)
  if (signature && body && (await isSignedByQStash(settings, signature, body))) return body
  throw new HttpProblem(401, 'This needs an Upstash-Signature that fits this body, PUBLIC_URL and a signing key.')
}

/** QStash would obey our `Retry-After`, and spend its retries in seconds. Its own waits are 12 s and 2.5 minutes. */
function failWithoutRetryAfter(error: unknown): never {
  const { status, message } = toProblem(error)
  throw new HttpProblem(status, message)
}

addRoute(qstashRoutes, {
  method: 'post',
  path: QSTASH_PATH,
  tag: 'Instance',
  summary: 'Where QStash hands over checks or deliveries that are due',
  description: 'The body is a message that the cron trigger published. What is no longer due is left alone.',
  access: SIGNED,
  responses: { 204: { description: 'The work is done, or was not needed.' } },
  handle: async (c) => {
    const settings = qstashSettings(c.env ?? {})
    if (!settings) throw new HttpProblem(404, 'This instance does not use QStash.')
    const body = await signedBody(c, settings)
    const work = parseInput(WorkSchema, await readJsonBody(new Request(c.req.url, { method: 'POST', body })))
    await seeThrough(c, doWork(serviceOf(c), settings, work)).catch(failWithoutRetryAfter)
    return c.body(null, 204)
  },
})
