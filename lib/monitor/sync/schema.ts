import type * as z from 'zod'
import { endpointField } from '../../engine/options.ts'
import {
  DEFAULT_SETTINGS,
  keyField,
  NewWebhookSchema,
  routingKeyMistake,
  SettingsSchema,
  webhooksField,
} from '../settings.ts'

const FileWebhookSchema = NewWebhookSchema.superRefine(({ format, routingKey }, context) => {
  const message = routingKeyMistake(format, routingKey)
  if (message) context.addIssue({ code: 'custom', path: ['routingKey'], message })
})

export const FileMonitorSchema = SettingsSchema.extend({
  key: keyField,
  endpoint: endpointField,
  webhooks: webhooksField(FileWebhookSchema),
})

type Written = z.output<typeof FileMonitorSchema>
export type FileMonitor = Required<Written>

/** Every field is sent, so that one which leaves the file is reset. */
export function withDefaults(written: Written): FileMonitor {
  return { ...DEFAULT_SETTINGS, webhooks: [], ...written }
}
