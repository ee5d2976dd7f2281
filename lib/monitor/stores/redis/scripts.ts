import { RETENTION } from '../../store.ts'
import type { Argument } from './client.ts'
import { PATCHED } from './delta.ts'
import { STATUS_FIELD } from './keys.ts'
import { HOLDS } from './lease-scripts.ts'
import { type Script, script } from './script.ts'

/** Upstash charges for each command in a script, so the history is trimmed once in this many checks. */
const TRIM_EVERY = 50
/** A steady monitor's checks gather in its record, and move to the history this many at a time. */
const RECENT_CHECKS = 20

/** `pushChecks` adds lines of JSON, the oldest first, to a history. */
const PUSH_CHECKS = `
  local function pushChecks(list, lines)
    local checks = {}
    for line in string.gmatch(lines, '[^\\n]+') do table.insert(checks, line) end
    if #checks > 0 and redis.call('LPUSH', list, unpack(checks)) >= ${RETENTION.checks + TRIM_EVERY} then
      redis.call('LTRIM', list, 0, ${RETENTION.checks - 1})
    end
  end`

/** The writes to the index that are logged. A process whose copy is older than that reads the whole index again. */
const LOGGED_CHANGES = 1000

const LOG_CHANGE = `
  if redis.call('LPUSH', key.listingChanges, arg.id .. ' ' .. arg.stamp) >= ${LOGGED_CHANGES + TRIM_EVERY} then
    redis.call('LTRIM', key.listingChanges, 0, ${LOGGED_CHANGES - 1})
  end`

const READ_RECORD = `unpack(redis.call('HMGET', key.record, 'stamp', 'status', 'paused', 'key', 'lease', 'recent'))`

/** Where another write came between, `arg.due` may be wrong. The monitor is then made due now, which puts it right. */
const SCHEDULE = `
  local due = (stamp or '') == arg.stampRead and arg.due or arg.now
  if due == '' then redis.call('ZREM', key.dueChecks, arg.id) else redis.call('ZADD', key.dueChecks, due, arg.id) end`
const SCHEDULE_ARGS = ['stampRead', 'stamp', 'due', 'now'] as const

/** Moves the monitor to another count, given what it is now and the `status` and `paused` that were read. */
function recount(status: string, paused: string): string {
  return `
  local from, to = paused == '1' and 'paused' or status, ${paused} == '1' and 'paused' or ${status}
  if from and from ~= to then redis.call('HINCRBY', key.counters, 'monitors:' .. from, -1) end
  if to and from ~= to then redis.call('HINCRBY', key.counters, 'monitors:' .. to, 1) end`
}

const WRITE_SETTINGS = `
  if arg.key ~= (ownKey or '') then
    if arg.key ~= '' and redis.call('HSETNX', key.idsByKey, arg.key, arg.id) == 0 then return 'key-taken' end
    if ownKey and ownKey ~= '' then redis.call('HDEL', key.idsByKey, ownKey) end
  end
  redis.call('HSET', key.record, 'monitor', arg.monitor, 'key', arg.key, 'paused', arg.paused, 'stamp', arg.stamp)
  redis.call('HSET', key.listings, arg.id, arg.settingsRow)
  redis.call('HSET', key.checkNotes, arg.id, arg.note)`
const SETTINGS_ARGS = ['monitor', 'key', 'paused', 'note', 'settingsRow'] as const

/** Takes, for each event: its id, its JSON, the number of its deliveries, and the name, JSON, time and note of each. */
const WRITE_OUTCOME = `${PUSH_CHECKS}
  local steady = stamp == arg.stampRead and arg.steady ~= '' and arg.stamp .. arg.steady or ''
  redis.call('HSET', key.record, 'state', arg.state, 'status', arg.status, 'stamp', arg.stamp, 'lease', '',
    'steady', steady, 'recent', '')
  if arg.statusRow ~= '' then
    redis.call('HSET', key.listings, arg.id .. '${STATUS_FIELD}', arg.statusRow)
    ${LOG_CHANGE}
  end
  if arg.baseline ~= '' then redis.call('HSET', key.record, 'baseline', arg.baseline) end
  pushChecks(key.checks, (recent or '') .. arg.check)
  if arg.check ~= '' then redis.call('HINCRBY', key.counters, 'checks:' .. arg.checkState, 1) end
  if arg.lagMs ~= '' then redis.call('HSET', key.counters, 'lagMs', arg.lagMs) end
  for _ = 1, tonumber(arg.events) do
    local eventId = take()
    local isNew = redis.call('HSETNX', key.events, eventId, take()) == 1
    if isNew and redis.call('LPUSH', key.eventIds, eventId) > ${RETENTION.events} then
      redis.call('HDEL', key.events, redis.call('RPOP', key.eventIds))
    end
    for _ = 1, tonumber(take()) do
      local name, delivery, dueAt, note = take(), take(), take(), take()
      if isNew then
        redis.call('HSET', key.outbox, name, delivery)
        redis.call('ZADD', key.dueDeliveries, dueAt, name)
        redis.call('HSET', key.deliveryNotes, name, note)
      end
    end
  end`
const OUTCOME_ARGS = [
  'state',
  'status',
  'statusRow',
  'baseline',
  'steady',
  'check',
  'checkState',
  'lagMs',
  'events',
] as const

export type ScheduleArgs = Record<(typeof SCHEDULE_ARGS)[number], Argument>
export type SettingsArgs = Record<(typeof SETTINGS_ARGS)[number], Argument>
export type OutcomeArgs = Record<(typeof OUTCOME_ARGS)[number], Argument>

export const create: Script<'maxMonitors' | keyof (ScheduleArgs & SettingsArgs & OutcomeArgs)> = script(
  ['maxMonitors', ...SCHEDULE_ARGS, ...SETTINGS_ARGS, ...OUTCOME_ARGS],
  `local stamp, status, paused, ownKey, _, recent = ${READ_RECORD}
  if not stamp and redis.call('ZCARD', key.ids) >= tonumber(arg.maxMonitors) then return 'full' end
  ${WRITE_SETTINGS}
  redis.call('ZADD', key.ids, 0, arg.id)
  ${WRITE_OUTCOME}
  ${recount('arg.status', 'arg.paused')}
  ${SCHEDULE}
  return 'done'`,
)

export const update: Script<keyof (ScheduleArgs & SettingsArgs)> = script(
  [...SCHEDULE_ARGS, ...SETTINGS_ARGS],
  `local stamp, status, paused, ownKey = ${READ_RECORD}
  if not stamp then return 'missing' end
  ${WRITE_SETTINGS}
  ${LOG_CHANGE}
  ${recount('status', 'arg.paused')}
  ${SCHEDULE}
  return 'done'`,
)

export const commit: Script<'token' | keyof (ScheduleArgs & OutcomeArgs)> = script(
  ['token', ...SCHEDULE_ARGS, ...OUTCOME_ARGS],
  `${HOLDS}
  local stamp, status, paused, _, lease, recent = ${READ_RECORD}
  if not holds(lease, arg.token) then return 'lost' end
  ${WRITE_OUTCOME}
  ${recount('arg.status', 'paused')}
  ${SCHEDULE}
  return 'done'`,
)

/**
 * KEYS: the due times, the counters, and the record and the checks of each monitor. ARGV: the lag, and then the token,
 * stamp, delta of the state, check, its state and the due time of each. Gives `done`, `lost` or `edited` for each.
 * The stamp stays, so an edit that read the state before makes the monitor due too early, which is harmless.
 */
export const COMMIT_STEADY: string = `${HOLDS} ${PATCHED} ${PUSH_CHECKS}
  local answers, due, counts = {}, {}, {}
  for at = 1, #KEYS / 2 - 1 do
    local record, checks = KEYS[2 * at + 1], KEYS[2 * at + 2]
    local token, stampRead, delta, check, checkState, dueAt = unpack(ARGV, 6 * at - 4, 6 * at + 1)
    local lease, stamp, state, recent = unpack(redis.call('HMGET', record, 'lease', 'stamp', 'state', 'recent'))
    answers[at] = not holds(lease, token) and 'lost' or stamp ~= stampRead and 'edited' or 'done'
    if answers[at] == 'done' then
      recent = (recent or '') .. check .. '\\n'
      if select(2, string.gsub(recent, '\\n', '')) >= ${RECENT_CHECKS} then
        pushChecks(checks, recent)
        recent = ''
      end
      redis.call('HSET', record, 'state', patched(state, delta), 'recent', recent, 'lease', '')
      table.insert(due, dueAt)
      table.insert(due, string.match(record, '[^:]+$'))
      counts[checkState] = (counts[checkState] or 0) + 1
    end
  end
  if #due == 0 then return answers end
  redis.call('ZADD', KEYS[1], unpack(due))
  for state, count in pairs(counts) do redis.call('HINCRBY', KEYS[2], 'checks:' .. state, count) end
  if ARGV[1] ~= '' then redis.call('HSET', KEYS[2], 'lagMs', ARGV[1]) end
  return answers`

/** Gives the checks that are still in the record, as lines with the oldest first, and then the history. */
export const readChecks: Script<never> = script(
  [],
  `return { redis.call('HGET', key.record, 'recent') or '', redis.call('LRANGE', key.checks, 0, ${RETENTION.checks - 1}) }`,
  { mayRepeat: true },
)

/** Ends a lease under which nothing was committed. The due time may have been put off for a message, so it is reset. */
export const release: Script<'token' | keyof ScheduleArgs> = script(
  ['token', ...SCHEDULE_ARGS],
  `${HOLDS}
  local stamp, _, _, _, lease = ${READ_RECORD}
  if not holds(lease, arg.token) then return 'lost' end
  redis.call('HDEL', key.record, 'lease')
  ${SCHEDULE}
  return 'done'`,
)

export const remove: Script<'stamp'> = script(
  ['stamp'],
  `local _, status, paused, ownKey = ${READ_RECORD}
  ${recount('false', 'false')}
  if ownKey then redis.call('HDEL', key.idsByKey, ownKey) end
  for _, name in ipairs(redis.call('HKEYS', key.outbox)) do
    redis.call('ZREM', key.dueDeliveries, name)
    redis.call('HDEL', key.deliveryNotes, name)
  end
  redis.call('ZREM', key.ids, arg.id)
  redis.call('ZREM', key.dueChecks, arg.id)
  redis.call('HDEL', key.checkNotes, arg.id)
  redis.call('HDEL', key.listings, arg.id, arg.id .. '${STATUS_FIELD}')
  ${LOG_CHANGE}
  if redis.call('EXISTS', key.ids) == 0 then redis.call('DEL', key.listingChanges) end
  redis.call('DEL', key.days, key.versions, key.approvals)
  return redis.call('DEL', key.record, key.checks, key.eventIds, key.events, key.attempts, key.outbox)`,
)

/** KEYS: the records. Gives the settings, the state and the faults of each. */
export const LOAD_MANY = `
  local records = {}
  for at, record in ipairs(KEYS) do records[at] = redis.call('HMGET', record, 'monitor', 'state', 'faults') end
  return records`
