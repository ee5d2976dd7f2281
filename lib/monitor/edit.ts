import type * as z from 'zod'
import { withoutFragment } from '../base/address.ts'
import { replacedPathKeys } from '../base/path-keys.ts'
import { assertNoAuthorization } from '../client/grant/bearer.ts'
import { isSameButForKeys, MASK, maskEndpoint } from '../client/http/credentials.ts'
import { assertAllowed } from '../client/http/guard.ts'
import { refuse } from '../model/parse-input.ts'
import { MONITOR_RULES } from '../rules/monitor/rules.ts'
import { resolveProfiles } from '../rules/providers/index.ts'
import { serverAddressOf } from './check/reader.ts'
import { unlessSealed } from './errors.ts'
import { editOAuth } from './grant/edit.ts'
import { headersToStore } from './headers.ts'
import type { Monitor, ServerAddress } from './records.ts'
import type { Service } from './service.ts'
import { defaultInterval, type EditMonitorSchema, PLAIN_FIELDS, plainSettingsOf } from './settings.ts'
import { editWebhooks } from './webhooks/edit.ts'
import { type WebhookView, webhookView } from './webhooks/view.ts'

/** A change of settings. An absent field stays as it is, and null stands for the default. */
export type MonitorEdit = z.infer<typeof EditMonitorSchema>

export interface Edited {
  monitor: Monitor
  /** The names of the settings that now differ, secret ones included. */
  changed: (keyof MonitorEdit)[]
  /** The webhooks as the answer shows them: a new one has its URL and its secret, this once. */
  webhooks: WebhookView[]
  /** The ids of the webhooks that are no longer to count as disabled or failing. */
  renewedWebhooks: string[]
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}

/** Whether two endpoints differ only by keys, be they in the path, the query or the userinfo. */
function isRekeyed(endpoint: string, before: string): boolean {
  const underOldPath = Object.assign(new URL(endpoint), { pathname: new URL(before).pathname })
  return replacedPathKeys(before, endpoint) !== undefined && isSameButForKeys(underOldPath.href, before)
}

async function editAddress(
  service: Service,
  monitor: Monitor,
  edit: MonitorEdit,
): Promise<Pick<Edited, 'monitor' | 'changed'>> {
  if (edit.endpoint === undefined && edit.headers === undefined) return { monitor, changed: [] }
  const opening = serverAddressOf(service, monitor)
  const before = await (edit.endpoint === undefined ? opening : unlessSealed(opening))
  const keepsEndpoint = edit.endpoint === undefined || edit.endpoint === monitor.endpoint
  const endpoint = before && keepsEndpoint ? before.endpoint : withoutFragment(edit.endpoint as string)
  // Headers were given for one origin, and do not follow the endpoint to another.
  const stored = before && new URL(before.endpoint).origin === new URL(endpoint).origin ? before.headers : {}
  const address: ServerAddress = { endpoint, headers: headersToStore(edit.headers ?? stored, stored, 'headers') }
  const changed = (['endpoint', 'headers'] as const).filter((field) => !isSame(address[field], before?.[field]))
  if (changed.length === 0) return { monitor, changed }

  await assertAllowed(endpoint, service.http)
  const [masked, headerNames] = [maskEndpoint(endpoint), Object.keys(address.headers)]
  const secretField = headerNames.length > 0 ? 'headers' : masked !== endpoint && 'endpoint'
  const sealed = secretField ? await service.vault.seal(monitor.id, address, secretField) : null
  // A new value for a header or a key is as a rule a rotated token, and the same caller. So the baseline stays.
  const keepsServer = before
    ? isRekeyed(endpoint, before.endpoint)
    : isRekeyed(endpoint, monitor.endpoint) && !endpoint.includes(MASK)
  const targetVersion = monitor.targetVersion + Number(!keepsServer || !isSame(headerNames, monitor.headerNames))
  return { monitor: { ...monitor, endpoint: masked, headerNames, sealed, targetVersion }, changed }
}

async function editAccess(
  service: Service,
  before: Monitor,
  edit: MonitorEdit,
): Promise<Pick<Edited, 'monitor' | 'changed'>> {
  const { monitor, changed } = await editAddress(service, before, edit)
  const oauth = await editOAuth(service, before, monitor.endpoint, edit.oauth)
  if (oauth && (changed.length > 0 || oauth !== before.oauth))
    assertNoAuthorization(await serverAddressOf(service, monitor))
  if (oauth === before.oauth) return { monitor, changed }
  // A new grant in place of another is a renewal, so the baseline stays.
  const targetVersion = Math.max(monitor.targetVersion, before.targetVersion + Number(!oauth || !before.oauth))
  return { monitor: { ...monitor, oauth, targetVersion }, changed: [...changed, 'oauth'] }
}

/** The monitor with an edit applied and its secrets sealed. It stores nothing, so it serves a dry run too. */
export async function applyEdit(service: Service, before: Monitor, given: MonitorEdit): Promise<Edited> {
  const least = service.minIntervalSeconds
  const edit = given.intervalSeconds === null ? { ...given, intervalSeconds: defaultInterval(least) } : given
  if (edit.intervalSeconds && edit.intervalSeconds < least) {
    const message = `Must be at least ${least} on this instance (MIN_INTERVAL_SECONDS).`
    refuse(MONITOR_RULES.intervalTooShort, 'intervalSeconds', message)
  }
  if (edit.targets?.length) resolveProfiles({ targets: edit.targets })
  const stored = plainSettingsOf(before)
  const plain = PLAIN_FIELDS.filter((field) => edit[field] !== undefined && !isSame(edit[field], stored[field]))
  const readdressed = await editAccess(service, before, edit)
  const edited = edit.webhooks && (await editWebhooks(service, before, edit.webhooks))
  const webhooks = edited?.map(({ webhook }) => webhook) ?? before.webhooks
  const policyMoved = plain.some((field) => field === 'probe' || field === 'probeTools' || field === 'targets')
  return {
    monitor: {
      ...readdressed.monitor,
      ...Object.fromEntries(plain.map((field) => [field, edit[field]])),
      webhooks,
      policyVersion: before.policyVersion + Number(policyMoved),
    },
    changed: [...readdressed.changed, ...plain, ...(isSame(webhooks, before.webhooks) ? [] : (['webhooks'] as const))],
    webhooks: edited?.map(({ view }) => view) ?? webhooks.map(webhookView),
    renewedWebhooks: edited?.flatMap(({ webhook, renewed }) => (renewed ? webhook.id : [])) ?? [],
  }
}
