/** A lease is `TOKEN UNTIL`. It is ours until another takes it, which another may once its time is up. */
export const HOLDS = `local function holds(lease, token) return lease and string.match(lease, '^%S+') == token end`

const LEASE_AND_READ = `
  local values = redis.call('HMGET', KEYS[1], unpack(ARGV, 4))
  local lease = table.remove(values, 1)
  if not values[1] then return 'missing' end
  local ends = tonumber(string.match(lease or '', '%d+$') or 0)
  if ends > tonumber(ARGV[3]) and string.match(lease, '^[^.]+') ~= string.match(ARGV[1], '^[^.]+') then return 'busy' end
  redis.call('HSET', KEYS[1], ARGV[4], ARGV[1] .. ' ' .. ARGV[2])`

/**
 * KEYS: a hash. ARGV: the token, until when, the time now, the lease's field, and the fields to read, of which the
 * first must exist. Gives `busy`, `missing` or the values. A token is `HOLDER.NONCE`, and a holder may replace its own.
 */
export const TAKE_LEASE: string = `${LEASE_AND_READ}
  return values`

/** As `TAKE_LEASE`, for a record's `monitor`, `state`, `stamp` and `steady`. A steady monitor's settings are left out. */
export const TAKE_LEASE_BRIEFLY: string = `${LEASE_AND_READ}
  local monitor, state, stamp, steady = unpack(values)
  if steady and string.sub(steady, 1, #stamp) == stamp then return { '', state, stamp, '', string.sub(steady, #stamp + 1) } end
  return { monitor, state, stamp, redis.call('HGET', KEYS[1], 'baseline') }`

/** KEYS: a hash. ARGV: the token, until when, and the lease's field. */
export const RENEW_LEASE: string = `${HOLDS}
  if not holds(redis.call('HGET', KEYS[1], ARGV[3]), ARGV[1]) then return 'lost' end
  redis.call('HSET', KEYS[1], ARGV[3], ARGV[1] .. ' ' .. ARGV[2])
  return 'done'`
