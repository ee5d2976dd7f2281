import { parseHttpUrl } from '../lib/address.ts'
import type { RedisSettings } from '../lib/store/redis-client.ts'
import type { Bindings } from './context.ts'
import { misconfigured, textSetting } from './settings.ts'

const REDIS = ['UPSTASH_REDIS_REST_URL', 'UPSTASH_REDIS_REST_TOKEN'] as const

function listed(names: readonly string[]): string {
  return `${names.join(' and ')} ${names.length === 1 ? 'is' : 'are'}`
}

/** Undefined if none of `switches` is set. Once one is, all of `needed` must be. */
function readGroup<Name extends string>(
  env: Bindings,
  switches: readonly string[],
  needed: readonly Name[],
): Record<Name, string> | undefined {
  const given = switches.find((name) => textSetting(env, name))
  if (!given) return undefined
  const missing = needed.filter((name) => !textSetting(env, name))
  if (missing.length > 0) throw misconfigured(`${listed(missing)} not set, though ${given} is.`)
  return Object.fromEntries(needed.map((name) => [name, textSetting(env, name)])) as Record<Name, string>
}

/** The value is never quoted, since a `redis://` URL holds the password. */
function baseUrl(name: string, text: string): string {
  const url = parseHttpUrl(text)
  if (url && !url.username && !url.password && !url.search && !url.hash) return url.href.replace(/\/+$/, '')
  throw misconfigured(`${name} must be an http or https URL, with no query and no password.`)
}

/** Undefined if the instance keeps its monitors in KV. */
export function redisSettings(env: Bindings): RedisSettings | undefined {
  const values = readGroup(env, REDIS, REDIS)
  if (!values) return undefined
  const url = baseUrl('UPSTASH_REDIS_REST_URL', values.UPSTASH_REDIS_REST_URL)
  return { url, token: values.UPSTASH_REDIS_REST_TOKEN }
}
