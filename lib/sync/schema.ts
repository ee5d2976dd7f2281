import * as z from 'zod'
import { parseHttpUrl } from '../address.ts'
import { IMPACTS } from '../compare/kinds.ts'
import { LIMITS } from '../limits.ts'
import { MONITOR_KINDS } from '../monitor/fields.ts'
import { WEBHOOK_FORMATS } from '../monitor/records.ts'
import { endpointField, headersField, probeField, probeToolsField } from '../options.ts'

export const FileWebhookSchema = z.strictObject({
  url: z.string().trim().max(2048).refine(parseHttpUrl, 'Must be a valid URL that begins with http:// or https://'),
  format: z.enum(WEBHOOK_FORMATS).optional(),
  minImpact: z.enum(IMPACTS).optional(),
})

/** A new monitor's fields, with every default filled in, so that a field which leaves the file is reset. */
export const FileMonitorSchema = z.strictObject({
  key: z.string().min(1).max(128),
  endpoint: endpointField,
  name: z.string().trim().min(1).max(200).nullable().default(null),
  // Its default depends on the instance.
  intervalSeconds: z
    .int()
    .min(1)
    .max(366 * 86_400)
    .optional(),
  failureThreshold: z.int().min(1).max(1000).default(2),
  headers: headersField.default({}),
  probe: probeField.nullable().default(null),
  probeTools: probeToolsField.default([]),
  targets: z.array(z.string()).max(50).default([]),
  public: z.boolean().default(false),
  paused: z.boolean().default(false),
  watchResources: z.boolean().default(false),
  ignore: z
    .array(z.strictObject({ kind: z.enum(MONITOR_KINDS), subject: z.string().max(2048).optional() }))
    .max(200)
    .default([]),
  webhooks: z.array(FileWebhookSchema).max(LIMITS.webhooksPerMonitor).default([]),
})

export type FileMonitor = z.output<typeof FileMonitorSchema>
