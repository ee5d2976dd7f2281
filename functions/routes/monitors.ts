import { createRouter, type Router } from '../route.ts'
import { badgeRoutes } from './badges.ts'
import { monitorCheckRoutes } from './monitor-checks.ts'
import { monitorSettingsRoutes } from './monitor-settings.ts'
import { monitorWebhookRoutes } from './monitor-webhooks.ts'
import { qstashRoutes } from './qstash.ts'

/** Every route that reads or writes the store. */
export const monitorRoutes: Router = createRouter()

for (const routes of [monitorSettingsRoutes, monitorCheckRoutes, monitorWebhookRoutes, badgeRoutes, qstashRoutes]) {
  monitorRoutes.route('/', routes)
}
