import type { StoreStats, Tally } from '../../store.ts'
import type { RedisClient } from './client.ts'
import { SHARED_KEYS } from './keys.ts'

/** KEYS: the counters, the due checks and the due deliveries. ARGV: the time now. A score of 0 means "at once". */
const READ_CENSUS = `return {
  redis.call('HGETALL', KEYS[1]),
  redis.call('ZCOUNT', KEYS[2], '-inf', ARGV[1]),
  redis.call('ZRANGEBYSCORE', KEYS[2], '(0', ARGV[1], 'WITHSCORES', 'LIMIT', 0, 1),
  redis.call('ZCARD', KEYS[3]),
}`

/** Four commands, however many monitors there are, since every write keeps the counters. */
export async function redisStats(client: RedisClient, now: number): Promise<StoreStats> {
  const keys = [SHARED_KEYS.counters, SHARED_KEYS.dueChecks, SHARED_KEYS.dueDeliveries]
  const [fields, dueChecks, [, oldest], pendingDeliveries] = await client.script<[string[], number, string[], number]>(
    READ_CENSUS,
    keys,
    [now],
  )
  const counters = new Map(
    fields.flatMap((name, at) => (at % 2 === 0 ? [[name, Number(fields[at + 1])] as const] : [])),
  )
  const tallyOf = (prefix: string): Tally<string> =>
    Object.fromEntries(
      [...counters]
        .filter(([name]) => name.startsWith(prefix))
        .map(([name, count]) => [name.slice(prefix.length), count]),
    )
  return {
    monitors: tallyOf('monitors:'),
    dueChecks,
    overdueSince: oldest === undefined ? undefined : Number(oldest),
    lastCheckLagMs: counters.get('lagMs') ?? 0,
    pendingDeliveries,
    checks: tallyOf('checks:'),
    attempts: { of: 'all', tally: tallyOf('deliveries:') },
  }
}
