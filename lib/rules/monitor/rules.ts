import { defineRules } from '../../model/rule.ts'

export const MONITOR_RULES = defineRules(
  { family: 'argument', severity: 'error' },
  {
    noEncryptionKey: {
      code: 'VAL-240',
      title: 'Credentials and webhooks cannot be stored without an encryption key',
      fix: 'Make a key with `openssl rand -base64 32`, and set it with `npx wrangler secret put ENCRYPTION_KEY`.',
    },
    intervalTooShort: {
      code: 'VAL-241',
      title: 'The interval is shorter than the instance allows',
      fix: 'Give a longer interval, or have the operator lower MIN_INTERVAL_SECONDS.',
    },
  },
)
