import * as z from 'zod'
import { rotateSecret, webhookOf } from '../../lib/monitor/manage.ts'
import { RETENTION } from '../../lib/monitor/store.ts'
import { sendTest } from '../../lib/monitor/webhooks/deliver.ts'
import { limitCall, limitGuest, monitorOf, OWNER, serviceOf } from '../monitor-access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { AttemptSchema, WebhookSchema } from '../schemas/monitor.ts'

export const monitorWebhookRoutes: Router = createRouter()

const tag = 'Webhooks'

addRoute(
  monitorWebhookRoutes,
  {
    method: 'get',
    path: '/v1/monitors/{id}/deliveries',
    tag,
    summary: "The attempts to deliver a monitor's events",
    access: OWNER,
    responses: {
      200: {
        description: `The last ${RETENTION.attempts}, newest first.`,
        json: z.object({ deliveries: z.array(AttemptSchema) }),
      },
    },
  },
  async (c) => c.json({ deliveries: await serviceOf(c).store.attempts((await monitorOf(c)).monitor.id) }),
)

addRoute(
  monitorWebhookRoutes,
  {
    method: 'post',
    path: '/v1/monitors/{id}/webhooks/{webhookId}/test',
    tag,
    summary: 'Send a test event',
    description: 'Its type is `webhook.test`. It is not retried.',
    access: OWNER,
    responses: { 200: { description: 'How the attempt went.', json: AttemptSchema } },
  },
  async (c) => {
    const { monitor } = await monitorOf(c)
    const webhook = webhookOf(monitor, c.req.param('webhookId'))
    await limitCall(c, webhook.origin)
    return c.json(await sendTest(serviceOf(c), monitor, webhook))
  },
)

addRoute(
  monitorWebhookRoutes,
  {
    method: 'post',
    path: '/v1/monitors/{id}/webhooks/{webhookId}/rotate',
    tag,
    summary: "Replace a webhook's secret",
    access: OWNER,
    responses: { 200: { description: 'Every later attempt is signed with the new secret.', json: WebhookSchema } },
  },
  async (c) => {
    await limitGuest(c)
    const { monitor } = await monitorOf(c)
    return c.json(await rotateSecret(serviceOf(c), monitor, webhookOf(monitor, c.req.param('webhookId'))))
  },
)
