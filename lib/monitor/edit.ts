import type * as z from 'zod'
import { withoutFragment } from '../base/address.ts'
import { MASK, maskEndpoint } from '../client/http/credentials.ts'
import { assertAllowed } from '../client/http/guard.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { refuse } from '../model/parse-input.ts'
import { MONITOR_RULES } from '../rules/monitor/rules.ts'
import { resolveProfiles } from '../rules/providers/index.ts'
import { addressOf } from './check/reader.ts'
import { unlessSealed } from './errors.ts'
import type { Monitor, ServerAddress, Webhook, WebhookSecrets } from './records.ts'
import type { Service } from './service.ts'
import { defaultInterval, type EditMonitorSchema, PLAIN_FIELDS, plainSettingsOf } from './settings.ts'
import { newWebhookSecret, randomName } from './vault.ts'
import { type WebhookView, webhookView } from './view.ts'

/** A change of settings. An absent field stays as it is, and null stands for the default. */
export type MonitorEdit = z.infer<typeof EditMonitorSchema>
type WebhookEdit = NonNullable<MonitorEdit['webhooks']>[number]

export interface Edited {
  monitor: Monitor
  /** The names of the settings that now differ, secret ones included. */
  changed: (keyof MonitorEdit)[]
  /** The webhooks as the answer shows them: a new one has its URL and its secret, this once. */
  webhooks: WebhookView[]
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}

/** The headers to store, sorted and with names in lower case. A value that is still masked, as we showed it, stands for the stored one. */
function headersOf(given: Record<string, string>, stored: Record<string, string>): Record<string, string> {
  const entries = Object.entries(given).map(([spelling, value]): [string, string] => {
    const name = spelling.toLowerCase()
    if (value !== MASK) return [name, value.trim()]
    if (Object.hasOwn(stored, name)) return [name, stored[name] as string]
    return refuse(ARGUMENT_RULES.invalid, 'headers', `The value of ${name} is masked. Give its real value.`)
  })
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)))
}

async function editAddress(service: Service, monitor: Monitor, edit: MonitorEdit): Promise<Omit<Edited, 'webhooks'>> {
  if (edit.endpoint === undefined && edit.headers === undefined) return { monitor, changed: [] }
  const opening = addressOf(service, monitor)
  const before = await (edit.endpoint === undefined ? opening : unlessSealed(opening))
  const keepsEndpoint = edit.endpoint === undefined || edit.endpoint === monitor.endpoint
  const endpoint = before && keepsEndpoint ? before.endpoint : withoutFragment(edit.endpoint as string)
  // Headers were given for one origin, and do not follow the endpoint to another.
  const stored = before && new URL(before.endpoint).origin === new URL(endpoint).origin ? before.headers : {}
  const address: ServerAddress = { endpoint, headers: headersOf(edit.headers ?? stored, stored) }
  const changed = (['endpoint', 'headers'] as const).filter((field) => !isSame(address[field], before?.[field]))
  if (changed.length === 0) return { monitor, changed }

  await assertAllowed(endpoint, service.http)
  const [masked, headerNames] = [maskEndpoint(endpoint), Object.keys(address.headers)]
  const secretField = headerNames.length > 0 ? 'headers' : masked !== endpoint && 'endpoint'
  const sealed = secretField ? await service.vault.seal(monitor.id, address, secretField) : null
  // A new value for a header is as a rule a rotated token, and the same caller. So the baseline stays.
  const keepsServer = before ? endpoint === before.endpoint : endpoint === monitor.endpoint && !endpoint.includes(MASK)
  const targetVersion = monitor.targetVersion + Number(!keepsServer || !isSame(headerNames, monitor.headerNames))
  return { monitor: { ...monitor, endpoint: masked, headerNames, sealed, targetVersion }, changed }
}

/** A webhook that stays, by its id or its URL, keeps its id and its secret. */
async function editWebhooks(
  service: Service,
  monitor: Monitor,
  edits: WebhookEdit[],
): Promise<[Webhook, WebhookView][]> {
  const unmatched = new Map<Webhook, string | undefined>()
  for (const webhook of monitor.webhooks) {
    unmatched.set(webhook, (await unlessSealed(service.vault.open<WebhookSecrets>(monitor.id, webhook.sealed)))?.url)
  }
  const edited: [Webhook, WebhookView][] = []
  for (const [index, edit] of edits.entries()) {
    const location = `webhooks[${index}].url`
    const url = edit.url === undefined || edit.url.endsWith(`/${MASK}`) ? undefined : withoutFragment(edit.url)
    const kept = [...unmatched].find(([{ id }, storedUrl]) => (url ? url === storedUrl : id === edit.id))?.[0]
    const fallback: Pick<Webhook, 'format' | 'minImpact'> = kept && !url ? kept : { format: 'json', minImpact: 'safe' }
    const choices = { format: edit.format ?? fallback.format, minImpact: edit.minImpact ?? fallback.minImpact }
    if (kept) {
      unmatched.delete(kept)
      edited.push([{ ...kept, ...choices }, webhookView({ ...kept, ...choices })])
      continue
    }
    if (!url) refuse(ARGUMENT_RULES.invalid, location, 'Give the full URL of the webhook, or the id of one to keep.')
    await assertAllowed(url, { ...service.http, location })
    const secrets: WebhookSecrets = { url, secret: newWebhookSecret() }
    const sealed = await service.vault.seal(monitor.id, secrets, location)
    const webhook = { id: randomName('wh', 8), origin: new URL(url).origin, ...choices, sealed }
    edited.push([webhook, { ...webhookView(webhook), url: edit.url as string, secret: secrets.secret }])
  }
  return edited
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
  const readdressed = await editAddress(service, before, edit)
  const pairs = edit.webhooks && (await editWebhooks(service, before, edit.webhooks))
  const webhooks = pairs?.map(([webhook]) => webhook) ?? before.webhooks
  const policyMoved = plain.some((field) => field === 'probe' || field === 'probeTools' || field === 'targets')
  return {
    monitor: {
      ...readdressed.monitor,
      ...Object.fromEntries(plain.map((field) => [field, edit[field]])),
      webhooks,
      policyVersion: before.policyVersion + Number(policyMoved),
    },
    changed: [...readdressed.changed, ...plain, ...(isSame(webhooks, before.webhooks) ? [] : (['webhooks'] as const))],
    webhooks: pairs?.map(([, view]) => view) ?? webhooks.map(webhookView),
  }
}
