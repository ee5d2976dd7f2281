import * as z from 'zod'
import { rotateSecret, webhookOf } from '../../lib/monitor/manage.ts'
import { RETENTION } from '../../lib/monitor/store.ts'
import { sendTest } from '../../lib/monitor/webhooks/deliver.ts'
import { AttemptSchema } from '../../lib/monitor/webhooks/delivery-records.ts'
import { WebhookSchema } from '../../lib/monitor/webhooks/view.ts'
import { addOwnerRoute, limitCall, limitGuest } from '../monitor-access.ts'
import { createRouter, type Router } from '../route.ts'

export const monitorWebhookRoutes: Router = createRouter()

const tag = 'Webhooks'

addOwnerRoute(monitorWebhookRoutes, {
  method: 'get',
  path: '/v1/monitors/{id}/deliveries',
  tag,
  summary: "The attempts to deliver a monitor's events",
  responses: {
    200: {
      description: `The last ${RETENTION.attempts}, newest first.`,
      json: z.object({ deliveries: z.array(AttemptSchema) }),
    },
  },
  handle: async (c, { service, monitor }) => c.json({ deliveries: await service.store.attempts(monitor.id) }),
})

addOwnerRoute(monitorWebhookRoutes, {
  method: 'post',
  path: '/v1/monitors/{id}/webhooks/{webhookId}/test',
  tag,
  summary: 'Send a test event',
  description: 'Its type is `webhook.test`. It is not retried. A success ends the state `disabled` or `failing`.',
  responses: { 200: { description: 'How the attempt went.', json: AttemptSchema } },
  handle: async (c, { service, ...stored }) => {
    const webhook = webhookOf(stored.monitor, c.req.param('webhookId'))
    await limitCall(c, webhook.origin)
    return c.json(await sendTest(service, stored, webhook))
  },
})

addOwnerRoute(monitorWebhookRoutes, {
  method: 'post',
  path: '/v1/monitors/{id}/webhooks/{webhookId}/rotate',
  tag,
  summary: "Replace a webhook's secret",
  responses: {
    200: {
      description: 'Every later attempt is signed with the new secret, and for a day with the old one too.',
      json: WebhookSchema,
    },
  },
  handle: async (c, { service, monitor }) => {
    await limitGuest(c)
    return c.json(await rotateSecret(service, monitor, webhookOf(monitor, c.req.param('webhookId'))))
  },
})
