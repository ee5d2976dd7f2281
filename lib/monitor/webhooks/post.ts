import { Webhook as Signer } from 'standardwebhooks'
import { createHttpClient } from '../../client/http/client.ts'
import type { Exchange } from '../../model/exchange.ts'
import { SealedError, unlessSealed } from '../errors.ts'
import type { MonitorEvent } from '../records.ts'
import type { Service } from '../service.ts'
import { discordMessage, slackMessage, teamsMessage } from './chat.ts'
import { pagerDutyMessage } from './pagerduty.ts'
import type { Webhook, WebhookFormat, WebhookSecrets } from './records.ts'
import { type Summary, summarize } from './summary.ts'

interface Format {
  /** Absent where the body is the event itself. */
  message?(summary: Summary, event: MonitorEvent, routingKey: string | undefined): object
  /** The status, besides 410, by which this service says that a webhook no longer exists. */
  gone?: number
  /** The status by which this service says that a retry is of no use. */
  final?: number
}

const FORMATS: Record<WebhookFormat, Format> = {
  json: {},
  slack: { message: slackMessage, gone: 404 },
  discord: { message: discordMessage, gone: 404 },
  teams: { message: teamsMessage },
  pagerduty: { message: pagerDutyMessage, final: 400 },
}

const FAILURES: Record<string, string> = {
  refused: 'The address is private, which is not allowed here.',
  timeout: 'No answer came in time.',
}

export interface Answer {
  httpStatus: number | null
  /** Null if the receiver took the event. */
  error: string | null
  retryAfterMs?: number
  timedOut?: boolean
  /** The webhook no longer exists. */
  gone?: boolean
  /** A retry would get the same answer. */
  final?: boolean
}

/** The receiver's answer. An error is in our own words, since the runtime's may quote the URL. */
function answerIn({ response, failure }: Exchange, format: Format): Answer {
  if (!response) {
    const error = FAILURES[failure?.kind ?? ''] ?? 'The connection failed.'
    return { httpStatus: null, error, timedOut: failure?.kind === 'timeout' }
  }
  const { status, headers } = response
  if (status >= 200 && status < 300) return { httpStatus: status, error: null }
  const error = `The receiver answered ${status}${status >= 300 && status < 400 ? ', and redirects are not followed' : ''}.`
  const gone = status === 410 || status === format.gone
  const retryAfterMs = Number(headers['retry-after']) * 1000 || undefined
  return { httpStatus: status, error, retryAfterMs, gone, final: gone || status === format.final }
}

/** The headers of Standard Webhooks. A receiver accepts any one of the signatures. */
function signatureHeaders(
  { secret, previous }: WebhookSecrets,
  id: string,
  body: string,
  now: number,
): Record<string, string> {
  const secrets = previous && now < previous.until ? [secret, previous.secret] : [secret]
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now / 1000)),
    'webhook-signature': secrets.map((one) => new Signer(one).sign(id, new Date(now), body)).join(' '),
  }
}

/** Signs and sends an event. Undefined if our own limits kept us from sending. */
export async function post(service: Service, webhook: Webhook, event: MonitorEvent): Promise<Answer | undefined> {
  const secrets = await unlessSealed(service.vault.open<WebhookSecrets>(event.data.monitorId, webhook.sealed))
  if (!secrets) return { httpStatus: null, error: new SealedError().message }
  const format = FORMATS[webhook.format]
  const instanceUrl = service.publicUrl ?? webhook.instanceUrl
  const message = format.message?.(summarize(event, webhook.kinds ?? [], instanceUrl), event, secrets.routingKey)
  const body = JSON.stringify(message ?? event)
  const headers = { 'content-type': 'application/json', ...signatureHeaders(secrets, event.id, body, service.now()) }
  const http = createHttpClient({ ...service.http, endpoint: secrets.url, headers: secrets.headers })
  const exchange = await http.send({ method: 'POST', headers, body, followRedirects: false, read: 'headers' })
  return exchange.failure?.kind === 'stopped' ? undefined : answerIn(exchange, format)
}
