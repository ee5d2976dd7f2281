import { chunks } from '../../../base/chunks.ts'
import type { StoreStats, Tally } from '../../store.ts'
import type { RedisClient } from './client.ts'
import { SHARED_KEYS } from './keys.ts'

/** KEYS: the counters, the due checks and the due deliveries. ARGV: the time now. A score of 0 means "at once". */
const READ_STATS = `return {
  redis.call('HGETALL', KEYS[1]),
  redis.call('ZCOUNT', KEYS[2], '-inf', ARGV[1]),
  redis.call('ZRANGEBYSCORE', KEYS[2], '(0', ARGV[1], 'WITHSCORES', 'LIMIT', 0, 1),
  redis.call('ZCARD', KEYS[3]),
}`

/** The figures cost four commands, however many monitors there are, since every write keeps the counters. */
export async function redisStats(client: RedisClient, now: number): Promise<StoreStats> {
  const keys = [SHARED_KEYS.counters, SHARED_KEYS.dueChecks, SHARED_KEYS.dueDeliveries]
  const answer = await client.script<[string[], number, string[], number]>(READ_STATS, keys, [now])
  const [fields, dueChecks, [, oldest], pendingDeliveries] = answer
  const counters = new Map(chunks(fields, 2).map(([name = '', count]) => [name, Number(count)]))
  const tallyOf = (prefix: string): Tally<string> => {
    const own = [...counters].filter(([name]) => name.startsWith(prefix))
    return Object.fromEntries(own.map(([name, count]) => [name.slice(prefix.length), count]))
  }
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
