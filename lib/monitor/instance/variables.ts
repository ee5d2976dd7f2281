import { fromBase64 } from '../../base/bytes.ts'

/** The variables of the deployment, and its bindings such as `LOOKOUT_KV`. */
export type Bindings = Record<string, unknown>

export interface Settings {
  adminToken: string | undefined
  apiToken: string | undefined
  allowPrivate: boolean
  /** 0 turns the limit off. */
  rateLimitPerMinute: number
  /** Set by `npm start`: only requests for a loopback host, and from no other site's page, are served. */
  localOnly: boolean
}

export class ConfigError extends Error {
  constructor(detail: string) {
    super(`This instance is misconfigured: ${detail}`)
  }
}

/** An empty variable counts as unset. */
export function textSetting(env: Bindings, name: string): string | undefined {
  return String(env[name] ?? '').trim() || undefined
}

export function flagSetting(env: Bindings, name: string, fallback: boolean): boolean {
  const text = textSetting(env, name)?.toLowerCase()
  if (text === undefined) return fallback
  if (text === 'true' || text === '1') return true
  if (text === 'false' || text === '0') return false
  throw new ConfigError(`${name} must be true or false.`)
}

export function countSetting(env: Bindings, name: string, fallback: number): number {
  const text = textSetting(env, name)
  if (text === undefined) return fallback
  if (!/^\d+$/.test(text)) throw new ConfigError(`${name} must be a whole number, 0 or more.`)
  return Number(text)
}

/** `PUBLIC_URL` without a trailing slash. */
export function publicUrlSetting(env: Bindings): string | undefined {
  return textSetting(env, 'PUBLIC_URL')?.replace(/\/+$/, '')
}

export function encryptionKey(env: Bindings): Uint8Array<ArrayBuffer> | undefined {
  const text = textSetting(env, 'ENCRYPTION_KEY')
  if (text === undefined) return undefined
  const key = fromBase64(text)
  if (key?.length === 32) return key
  throw new ConfigError('ENCRYPTION_KEY must be 32 bytes in base64. Make one with `openssl rand -base64 32`.')
}

export function readSettings(env: Bindings): Settings {
  return {
    adminToken: textSetting(env, 'ADMIN_TOKEN'),
    apiToken: textSetting(env, 'API_TOKEN'),
    allowPrivate: flagSetting(env, 'ALLOW_PRIVATE_TARGETS', false),
    rateLimitPerMinute: countSetting(env, 'RATE_LIMIT_PER_MINUTE', 30),
    localOnly: flagSetting(env, 'LOCAL_ONLY', false),
  }
}
