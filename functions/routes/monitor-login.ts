import * as z from 'zod'
import { isLoopbackHost, parseHttpUrl } from '../../lib/base/address.ts'
import { LOGIN_MINUTES } from '../../lib/client/grant/login.ts'
import { OAuthSchema } from '../../lib/engine/options.ts'
import { applyEdit } from '../../lib/monitor/edit.ts'
import { beginMonitorLogin, finishMonitorLogin } from '../../lib/monitor/grant/login.ts'
import { updateMonitor } from '../../lib/monitor/manage.ts'
import type { Monitor } from '../../lib/monitor/records.ts'
import { admitProbeChoice } from '../access.ts'
import type { AppContext } from '../context.ts'
import { addOwnerRoute, limitCall, seeThrough } from '../monitor-access.ts'
import { createRouter, type Router } from '../route.ts'
import { MonitorSchema } from '../schemas/monitor.ts'
import { present } from './monitor-settings.ts'

export const monitorLoginRoutes: Router = createRouter()

function isRedirectUri(text: string): boolean {
  const url = parseHttpUrl(text)
  return url !== undefined && !text.includes('#') && (url.protocol === 'https:' || isLoopbackHost(url.hostname))
}

const BeginSchema = OAuthSchema.omit({ refreshToken: true })
  .partial()
  .extend({
    redirectUri: z
      .string()
      .max(2048)
      .refine(isRedirectUri, 'Must be an HTTPS or a loopback URL, with no fragment')
      .describe("Where the issuer sends the person's browser afterwards."),
  })

const FinishSchema = z.strictObject({
  ticket: z.string(),
  query: z.string().describe('The query with which the browser came to `redirectUri`.'),
})

/** Permission to call every tool was given for one caller, so a new one needs it again. */
async function admit(c: AppContext, { endpoint, probe, probeTools }: Monitor): Promise<void> {
  await admitProbeChoice(c, { probe: probe ?? undefined, probeTools })
  await limitCall(c, endpoint)
}

const FAILURE = 'A login that fails is a 502, which names the step and the cause.'

addOwnerRoute(monitorLoginRoutes, {
  method: 'post',
  path: '/v1/monitors/{id}/oauth/begin',
  summary: 'Begin a login that gives a monitor its own OAuth grant',
  description: `Without \`clientId\`, the instance registers a client at the issuer. ${FAILURE}`,
  body: BeginSchema,
  responses: {
    200: {
      description: `Send a person to \`url\`, and finish with the ticket within ${LOGIN_MINUTES} minutes.`,
      json: z.object({ url: z.string(), ticket: z.string() }),
    },
  },
  handle: async (c, { service, monitor, body }) => {
    await admit(c, monitor)
    return c.json(await beginMonitorLogin(service, monitor, body))
  },
})

addOwnerRoute(monitorLoginRoutes, {
  method: 'post',
  path: '/v1/monitors/{id}/oauth/finish',
  summary: 'Finish that login',
  description: `The grant replaces any other, and any Authorization header. ${FAILURE}`,
  body: FinishSchema,
  responses: { 200: { description: 'After a check with the new grant.', json: MonitorSchema } },
  handle: async (c, { service, body, query: _, ...before }) => {
    await admit(c, before.monitor)
    const edited = await applyEdit(service, before.monitor, await finishMonitorLogin(service, before.monitor, body))
    return c.json(present(c, await seeThrough(c, updateMonitor(service, before, edited))))
  },
})
