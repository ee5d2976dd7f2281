import { DAY_SECONDS } from '../../../base/time.ts'
import { RETENTION } from '../../store.ts'
import { HOLDS } from './lease-scripts.ts'
import { type Script, script } from './script.ts'

const LOG_ATTEMPT = `
  redis.call('LPUSH', key.attempts, arg.attempt)
  redis.call('LTRIM', key.attempts, 0, ${RETENTION.attempts - 1})
  redis.call('EXPIRE', key.attempts, ${RETENTION.attemptDays * DAY_SECONDS})`

/** Ends an attempt at a delivery. Without a `delivery` argument to retry, the delivery is over. */
export const settle: Script<'token' | 'name' | 'attempt' | 'outcome' | 'delivery' | 'due' | 'note'> = script(
  ['token', 'name', 'attempt', 'outcome', 'delivery', 'due', 'note'],
  `${HOLDS}
  if not holds(redis.call('HGET', key.outbox, 'lease:' .. arg.name), arg.token) then return 'lost' end
  if arg.attempt ~= '' then
    ${LOG_ATTEMPT}
    redis.call('HINCRBY', key.counters, 'deliveries:' .. arg.outcome, 1)
  end
  if arg.delivery == '' then
    redis.call('HDEL', key.outbox, arg.name, 'lease:' .. arg.name)
    redis.call('ZREM', key.dueDeliveries, arg.name)
    redis.call('HDEL', key.deliveryNotes, arg.name)
  else
    redis.call('HSET', key.outbox, arg.name, arg.delivery, 'lease:' .. arg.name, '')
    redis.call('ZADD', key.dueDeliveries, arg.due, arg.name)
    if arg.note ~= '' then redis.call('HSET', key.deliveryNotes, arg.name, arg.note) end
  end
  return 'done'`,
)

export const logAttempt: Script<'attempt'> = script(
  ['attempt'],
  `if redis.call('EXISTS', key.record) == 0 then return 'missing' end
  ${LOG_ATTEMPT}
  return 'done'`,
)

/** Replaces the line of one webhook among the record's `faults`. An empty `fault` removes it. */
export const setFault: Script<'webhookId' | 'fault'> = script(
  ['webhookId', 'fault'],
  `local stamp, faults = unpack(redis.call('HMGET', key.record, 'stamp', 'faults'))
  if not stamp then return 'missing' end
  local lines = { arg.fault ~= '' and arg.fault or nil }
  for line in string.gmatch(faults or '', '[^\\n]+') do
    if not string.find(line, '"' .. arg.webhookId .. '"', 1, true) then table.insert(lines, line) end
  end
  redis.call('HSET', key.record, 'faults', table.concat(lines, '\\n'))
  return 'done'`,
)
