import * as z from 'zod'
import { REPORT_RENDERERS } from '../lib/format/renderers.ts'
import type { Report } from '../lib/model/report.ts'
import { sharingSettings } from '../lib/monitor/instance/sharing.ts'
import { SHARE_LIMITS } from '../lib/monitor/share/limits.ts'
import { receiptFor } from '../lib/monitor/share/receipt.ts'
import type { AppContext } from './context.ts'
import { formatField, respondAs } from './formats.ts'
import { RECEIPT_HEADER } from './pages/receipt-header.ts'

export const reportFormatField = z
  .enum([...formatField.unwrap().options, 'html'])
  .optional()
  .describe('`json` by default. The others are for people: `html` gives one file that needs no other.')

interface Asked {
  format?: z.output<typeof reportFormatField>
  rules?: object
  profiles?: object
}

/** A caller's own rule settings and profiles can give any verdict and any words, so the instance does not sign for them. */
function isOwnJudgement({ rules = {}, profiles = {} }: Asked): boolean {
  return Object.keys(rules).length === 0 && Object.keys(profiles).length === 0
}

/** A report, which has one format more. As JSON it comes with the receipt that lets it be shared. */
export async function respondWithReport(c: AppContext, asked: Asked, report: Report): Promise<Response> {
  const { format = 'json' } = asked
  if (format === 'html') {
    // The file carries its own policy, in which this one directive would be ignored.
    c.header('content-security-policy', "frame-ancestors 'none'")
    return c.html(await (await import('./pages/views.ts')).reportAsHtml(report))
  }
  if (format !== 'json') return respondAs(c, format, report, REPORT_RENDERERS)
  const [json, sharing] = [JSON.stringify(report), sharingSettings(c.env ?? {})]
  if ('key' in sharing && isOwnJudgement(asked) && json.length <= SHARE_LIMITS.jsonBytes) {
    c.header(RECEIPT_HEADER, await receiptFor(sharing.key, json))
  }
  return c.body(json, 200, { 'content-type': 'application/json' })
}
