import type { Rule } from '../model/rule.ts'

export const NO_ENCRYPTION_KEY: Rule = {
  code: 'VAL-240',
  severity: 'error',
  title: 'Credentials and webhooks cannot be stored without an encryption key',
  fix: 'Make a key with `openssl rand -base64 32`, and set it with `npx wrangler secret put ENCRYPTION_KEY`.',
}

export const INTERVAL_TOO_SHORT: Rule = {
  code: 'VAL-241',
  severity: 'error',
  title: 'The interval is shorter than the instance allows',
  fix: 'Give a longer interval, or have the operator lower MIN_INTERVAL_SECONDS.',
}

export const MONITOR_RULES: readonly Rule[] = [NO_ENCRYPTION_KEY, INTERVAL_TOO_SHORT]
