import type { RedisClient } from './client.ts'
import { RENEW_LEASE, TAKE_LEASE } from './scripts.ts'

/** Short, so that the work of an instance that died is soon taken over. One that lives renews it. */
export const REDIS_LEASE_MS = 20_000
const RENEW_EVERY_MS = 6000
const MAX_ABANDONED = 10_000

/** The holders of leases that this process could not end, as Redis was away. It need not wait for those to expire. */
const abandoned = new Map<string, string>()

export interface Lease {
  /** The fields that were asked for, as they were when the lease began. */
  values: (string | null)[]
  /** Runs a script that ends the lease. False if the lease had been lost, and the script did nothing. */
  endWith(script: (token: string) => Promise<unknown>): Promise<boolean>
  /** Always called, last. Runs the script unless the lease has ended. Never rejects, since a lease also expires. */
  release(script: (token: string) => Promise<unknown>): Promise<void>
}

interface Place {
  /** Of a hash. */
  key: string
  /** Where in it the lease is kept. */
  field: string
  /** The first must exist. */
  read: string[]
}

export async function takeLease(
  client: RedisClient,
  { key, field, read }: Place,
  now: () => number,
): Promise<Lease | 'busy' | 'missing'> {
  const name = `${client.url} ${key} ${field}`
  // The holder may be that of an abandoned lease, but the token is new, so that no late write of that one counts.
  const holder = abandoned.get(name) ?? crypto.randomUUID()
  const token = `${holder}.${crypto.randomUUID().slice(0, 8)}`
  abandoned.delete(name)
  const abandon = (): void => {
    if (abandoned.size >= MAX_ABANDONED) abandoned.clear()
    abandoned.set(name, holder)
  }
  const until = (): number => Math.ceil(now()) + REDIS_LEASE_MS
  const values = await client
    .repeatableScript<Lease['values'] | 'busy' | 'missing'>(TAKE_LEASE, [key], [token, until(), now(), field, ...read])
    .catch((error: unknown) => {
      if (!abandoned.has(name)) abandon()
      throw error
    })
  if (typeof values === 'string') return values

  const renew = (): void => void client.repeatableScript(RENEW_LEASE, [key], [token, until(), field]).catch(() => {})
  const renewal = setInterval(renew, RENEW_EVERY_MS)
  let ended = false
  return {
    values,
    async endWith(script) {
      const answer = await script(token)
      ended = true
      return answer === 'done'
    },
    async release(script) {
      clearInterval(renewal)
      if (!ended) await script(token).catch(abandon)
    },
  }
}
