import type { WebhookFormat } from '../../../lib/monitor/webhooks/records.ts'

/** The format that a webhook's URL calls for. */
export function formatOf(url: string): WebhookFormat {
  if (url.startsWith('https://hooks.slack.com/')) return 'slack'
  if (/^https:\/\/[\w.-]+\.(api\.powerplatform|webhook\.office)\.com[:/]/.test(url)) return 'teams'
  return /^https:\/\/(\w+\.)?discord(app)?\.com\/api\/webhooks\//.test(url) ? 'discord' : 'json'
}
