import { SHARE_LIMITS } from '../share/limits.ts'
import type { Sharing } from '../share/shared-reports.ts'
import { upstashSettings } from './upstash.ts'
import { type Bindings, ConfigError, countSetting, encryptionKey } from './variables.ts'

/** Whether an instance has anywhere to keep a shared report. */
export function hasStore(env: Bindings): boolean {
  return Boolean(upstashSettings(env).redis ?? env.LOOKOUT_KV)
}

function readSharing(env: Bindings): Sharing | { whyNot: string } {
  const because = (reason: string): { whyNot: string } => ({ whyNot: `This instance cannot share reports: ${reason}.` })
  const mibPerDay = countSetting(env, 'MAX_SHARED_MIB_PER_DAY', SHARE_LIMITS.mibPerDay)
  if (mibPerDay === 0) return because('its operator has set MAX_SHARED_MIB_PER_DAY to 0')
  if (!hasStore(env)) {
    const needs = 'UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN, or on Workers the KV namespace LOOKOUT_KV'
    return because(`it has no store. It needs ${needs}`)
  }
  const key = encryptionKey(env)
  return key ? { key, mibPerDay } : because('it has no ENCRYPTION_KEY, with which it knows its own reports')
}

/** The settings of sharing, or why there is none. It never throws, since a mistake in them must not stop a validation. */
export function sharingSettings(env: Bindings): Sharing | { whyNot: string } {
  try {
    return readSharing(env)
  } catch (error) {
    if (error instanceof ConfigError) return { whyNot: error.message }
    throw error
  }
}
