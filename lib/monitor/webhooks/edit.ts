import type * as z from 'zod'
import { withoutFragment } from '../../base/address.ts'
import { sha256Hex } from '../../base/bytes.ts'
import { MASK } from '../../base/mask.ts'
import { assertAllowed } from '../../client/http/guard.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { SealedError, unlessSealed } from '../errors.ts'
import { headersToStore } from '../headers.ts'
import type { Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import { routingKeyMistake, type WebhookRequestSchema } from '../settings.ts'
import { newWebhookSecret, randomName } from '../vault.ts'
import type { Webhook, WebhookSecrets } from './records.ts'
import { type WebhookView, webhookView } from './view.ts'

type WebhookEdit = z.infer<typeof WebhookRequestSchema>

export interface EditedWebhook {
  webhook: Webhook
  /** The webhook as the answer shows it: a new one has its URL and its secret, this once. */
  view: WebhookView
  /** Whether the edit changed it or gave its URL, either of which ends its being disabled or failing. */
  renewed: boolean
}

interface Opened {
  webhook: Webhook
  /** Undefined if they no longer decrypt. */
  secrets: WebhookSecrets | undefined
}

/** The fields that a webhook takes when it is given by its URL and without them. */
const DEFAULTS = { format: 'json', minImpact: 'safe', kinds: [], headers: {} } satisfies WebhookEdit

/** An empty field is left out of a record, so that one which was stored without it counts as unchanged. */
function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined
}

function editSecrets(before: WebhookSecrets, edit: WebhookEdit, { format }: Webhook, at: string): WebhookSecrets {
  const stored = before.headers ?? {}
  const headers = unlessEmpty(headersToStore(edit.headers ?? stored, stored, `${at}.headers`))
  const keepsKey = edit.routingKey === MASK || (edit.routingKey === undefined && format === 'pagerduty')
  const routingKey = keepsKey ? before.routingKey : edit.routingKey
  const mistake = routingKeyMistake(format, routingKey)
  if (mistake) refuse(ARGUMENT_RULES.invalid, `${at}.routingKey`, mistake)
  return { ...before, headers, routingKey: format === 'pagerduty' ? routingKey : undefined }
}

async function editWebhook(
  service: Service,
  monitorId: string,
  before: Opened,
  edit: WebhookEdit,
  at: string,
): Promise<Webhook> {
  const { format = before.webhook.format, minImpact = before.webhook.minImpact, kinds = before.webhook.kinds } = edit
  const webhook = { ...before.webhook, format, minImpact, kinds: unlessEmpty(kinds) }
  if (!before.secrets) {
    if ([edit.routingKey, ...Object.values(edit.headers ?? {})].some((value) => value && value !== MASK))
      throw new SealedError()
    return webhook
  }
  const secrets = editSecrets(before.secrets, edit, webhook, at)
  if (webhook.sealed && JSON.stringify(secrets) === JSON.stringify(before.secrets)) return webhook
  const sealed = await service.vault.seal(monitorId, secrets, `${at}.url`)
  return { ...webhook, headerNames: secrets.headers && Object.keys(secrets.headers), sealed }
}

/** A webhook with a new id and a new secret, which is yet to be sealed. */
async function blankWebhook(service: Service, url: string, at: string): Promise<Opened & { secrets: WebhookSecrets }> {
  await assertAllowed(url, { ...service.http, location: `${at}.url` })
  const address = { origin: new URL(url).origin, urlDigest: (await sha256Hex(url)).slice(0, 8) }
  const { format, minImpact } = DEFAULTS
  return {
    webhook: { id: randomName('wh', 8), ...address, format, minImpact, instanceUrl: service.publicUrl, sealed: '' },
    secrets: { url, secret: newWebhookSecret() },
  }
}

/** The new list of webhooks. One that stays, by its id or its URL, keeps its id and its secret. */
export async function editWebhooks(service: Service, monitor: Monitor, edits: WebhookEdit[]): Promise<EditedWebhook[]> {
  const unmatched = new Set<Opened>()
  for (const webhook of monitor.webhooks) {
    unmatched.add({ webhook, secrets: await unlessSealed(service.vault.open(monitor.id, webhook.sealed)) })
  }
  const edited: EditedWebhook[] = []
  for (const [index, given] of edits.entries()) {
    const at = `webhooks[${index}]`
    const url = given.url === undefined || given.url.endsWith(`/${MASK}`) ? undefined : withoutFragment(given.url)
    const edit = url ? { ...DEFAULTS, ...given } : given
    const kept = [...unmatched].find(({ webhook, secrets }) => (url ? url === secrets?.url : webhook.id === edit.id))
    if (kept) {
      unmatched.delete(kept)
      const webhook = await editWebhook(service, monitor.id, kept, edit, at)
      const renewed = url !== undefined || JSON.stringify(webhook) !== JSON.stringify(kept.webhook)
      edited.push({ webhook, view: webhookView(webhook), renewed })
      continue
    }
    if (!url) refuse(ARGUMENT_RULES.invalid, `${at}.url`, 'Give the full URL of the webhook, or the id of one to keep.')
    const blank = await blankWebhook(service, url, at)
    const webhook = await editWebhook(service, monitor.id, blank, edit, at)
    const view = { ...webhookView(webhook), url: given.url as string, secret: blank.secrets.secret }
    edited.push({ webhook, view, renewed: true })
  }
  return edited
}
