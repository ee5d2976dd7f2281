import type { RedisClient } from './client.ts'
import { RENEW_LEASE, TAKE_LEASE } from './lease-scripts.ts'

/** A lease is short, so that a dead instance's work is soon taken over. A live instance renews it. */
export const REDIS_LEASE_MS = 20_000
const RENEW_EVERY_MS = 6000
const MAX_ABANDONED = 10_000
const REPEATABLE = { mayRepeat: true }

/** The holders of leases that this process could not end, as Redis was away. It need not wait for those to expire. */
const abandoned = new Map<string, string>()

/** 48 random bits. Stamps and leases travel with every check, and only need to differ from their record's last few. */
export function shortId(): string {
  return crypto.randomUUID().slice(-12)
}

export interface Lease {
  /** The fields that were asked for, as they were when the lease began. */
  values: (string | null)[]
  /** Runs a script that ends the lease. False if the lease had been lost, and the script did nothing. */
  endWith(script: (token: string) => Promise<unknown>): Promise<boolean>
  /** Stops renewing it, since it is about to end. */
  stopRenewal(): void
  /** Always called, last. Runs the script unless the lease has ended. Never rejects, since a lease also expires. */
  release(script: (token: string) => Promise<unknown>): Promise<void>
}

interface LeaseSlot {
  /** The key of a hash. */
  key: string
  /** The field of that hash that holds the lease. */
  field: string
  /** The fields to read as the lease begins. The first must exist. */
  read: string[]
  /** The script that takes it, where that is not `TAKE_LEASE`. */
  script?: string
}

export async function takeLease(
  client: RedisClient,
  { key, field, read, script = TAKE_LEASE }: LeaseSlot,
  now: () => number,
): Promise<Lease | 'busy' | 'missing'> {
  const name = `${client.url} ${key} ${field}`
  // The holder may be that of an abandoned lease, but the token is new, so that no late write of that one counts.
  const holder = abandoned.get(name) ?? shortId()
  const token = `${holder}.${crypto.randomUUID().slice(0, 8)}`
  abandoned.delete(name)
  const abandon = (): void => {
    if (abandoned.size >= MAX_ABANDONED) abandoned.clear()
    abandoned.set(name, holder)
  }
  const until = (): number => Math.ceil(now()) + REDIS_LEASE_MS
  const values = await client
    .script<Lease['values'] | 'busy' | 'missing'>(script, [key], [token, until(), now(), field, ...read], REPEATABLE)
    .catch((error: unknown) => {
      if (!abandoned.has(name)) abandon()
      throw error
    })
  if (typeof values === 'string') return values

  const renew = (): void => void client.script(RENEW_LEASE, [key], [token, until(), field], REPEATABLE).catch(() => {})
  const renewal = setInterval(renew, RENEW_EVERY_MS)
  let ended = false
  return {
    values,
    async endWith(script) {
      const answer = await script(token)
      ended = true
      return answer === 'done'
    },
    stopRenewal: () => clearInterval(renewal),
    async release(script) {
      clearInterval(renewal)
      if (ended) return
      ended = true
      await script(token).catch(abandon)
    },
  }
}
