import { parseHttpUrl } from '../../base/address.ts'
import type { QStashSettings } from '../dispatch/qstash-client.ts'
import type { RedisSettings } from '../stores/redis/client.ts'
import { type Bindings, ConfigError, textSetting } from './variables.ts'

const REDIS = ['UPSTASH_REDIS_REST_URL', 'UPSTASH_REDIS_REST_TOKEN'] as const
const QSTASH = ['QSTASH_URL', 'QSTASH_TOKEN', 'QSTASH_CURRENT_SIGNING_KEY', 'QSTASH_NEXT_SIGNING_KEY'] as const

export const QSTASH_PATH = '/v1/qstash'

function listed(names: readonly string[]): string {
  return names.length === 1 ? `${names[0]} is` : `${names.slice(0, -1).join(', ')} and ${names.at(-1)} are`
}

/** Reads a group of variables. Undefined if none of `switches` is set. Once one is, all of `needed` must be. */
function readGroup<Name extends string>(
  env: Bindings,
  switches: readonly string[],
  needed: readonly Name[],
): Record<Name, string> | undefined {
  const given = switches.find((name) => textSetting(env, name))
  if (!given) return undefined
  const missing = needed.filter((name) => !textSetting(env, name))
  if (missing.length > 0) throw new ConfigError(`${listed(missing)} not set, though ${given} is.`)
  return Object.fromEntries(needed.map((name) => [name, textSetting(env, name)])) as Record<Name, string>
}

/** The value is never quoted, since a `redis://` URL holds the password. */
function baseUrl(name: string, text: string): string {
  const url = parseHttpUrl(text)
  if (url && !url.username && !url.password && !url.search && !url.hash) return url.href.replace(/\/+$/, '')
  throw new ConfigError(`${name} must be an http or https URL, with no query and no password.`)
}

/** The settings of Redis, or undefined if the instance keeps its monitors in KV. */
export function redisSettings(env: Bindings): RedisSettings | undefined {
  const values = readGroup(env, REDIS, REDIS)
  if (!values) return undefined
  const url = baseUrl('UPSTASH_REDIS_REST_URL', values.UPSTASH_REDIS_REST_URL)
  return { url, token: values.UPSTASH_REDIS_REST_TOKEN }
}

/** The settings of QStash, or undefined if the cron trigger does its work itself. */
export function qstashSettings(env: Bindings): QStashSettings | undefined {
  const values = readGroup(env, QSTASH, [...QSTASH, 'PUBLIC_URL'])
  if (!values) return undefined
  return {
    url: baseUrl('QSTASH_URL', values.QSTASH_URL),
    token: values.QSTASH_TOKEN,
    currentSigningKey: values.QSTASH_CURRENT_SIGNING_KEY,
    nextSigningKey: values.QSTASH_NEXT_SIGNING_KEY,
    destination: baseUrl('PUBLIC_URL', values.PUBLIC_URL) + QSTASH_PATH,
  }
}

/** Throws if either group of variables is half set. */
export function upstashSettings(env: Bindings): { redis?: RedisSettings; qstash?: QStashSettings } {
  return { redis: redisSettings(env), qstash: qstashSettings(env) }
}
