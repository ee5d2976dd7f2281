import { RETENTION } from '../../store.ts'
import type { Argument, RedisClient } from './client.ts'
import { PATCHED } from './delta.ts'
import { type MonitorKeys, monitorKeys, SHARED_KEYS, STATUS_FIELD } from './keys.ts'

const KEY_NAMES = Object.keys({ ...SHARED_KEYS, ...monitorKeys('') }) as (
  | keyof MonitorKeys
  | keyof typeof SHARED_KEYS
)[]

type Script<Name extends string> = (
  client: RedisClient,
  id: string,
  args: Record<Name, Argument>,
  rest?: Argument[],
) => Promise<unknown>

/**
 * A script about one monitor. In it, `key.NAME` is a key of keys.ts, `arg.NAME` an argument, and `take()` gives
 * the next of the remaining arguments. All arguments are strings, and an absent one is empty.
 */
function script<Name extends string>(
  names: readonly Name[],
  body: string,
  options = { mayRepeat: false },
): Script<Name> {
  const used = KEY_NAMES.filter((name) => new RegExp(`\\bkey\\.${name}\\b`).test(body))
  const table = (fields: readonly string[], from: string): string =>
    `{ ${fields.map((field, at) => `${field} = ${from}[${at + 1}]`).join(', ')} }`
  const lua = `local key, arg, taken = ${table(used, 'KEYS')}, ${table(['id', ...names], 'ARGV')}, ${names.length + 1}
    local function take() taken = taken + 1 return ARGV[taken] end
    ${body}`
  return (client, id, args, rest = []) => {
    const keys = { ...SHARED_KEYS, ...monitorKeys(id) }
    const values = [id, ...names.map((name) => args[name]), ...rest]
    const usedKeys = used.map((name) => keys[name])
    return client.script(lua, usedKeys, values, options)
  }
}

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
  if arg.statusRow ~= '' then redis.call('HSET', key.listings, arg.id .. '${STATUS_FIELD}', arg.statusRow) end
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

const LOG_ATTEMPT = `
  redis.call('LPUSH', key.attempts, arg.attempt)
  redis.call('LTRIM', key.attempts, 0, ${RETENTION.attempts - 1})
  redis.call('EXPIRE', key.attempts, ${RETENTION.attemptDays * 86_400})`

/** A lease is `TOKEN UNTIL`. It is ours until another takes it, which another may once its time is up. */
const HOLDS = `local function holds(lease, token) return lease and string.match(lease, '^%S+') == token end`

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

export const remove: Script<never> = script(
  [],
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
  redis.call('DEL', key.days, key.versions, key.approvals)
  return redis.call('DEL', key.record, key.checks, key.eventIds, key.events, key.attempts, key.outbox)`,
)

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

/** KEYS: the records. Gives the settings, the state and the faults of each. */
export const LOAD_MANY = `
  local records = {}
  for at, record in ipairs(KEYS) do records[at] = redis.call('HMGET', record, 'monitor', 'state', 'faults') end
  return records`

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

/**
 * KEYS: a sorted set of due times, and its notes. ARGV: the time now, the most to give, and 1 to put each off by the
 * seconds that its note starts with. Gives the name, the time and the note of each that is due.
 */
export const TAKE_DUE = `
  local found = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'WITHSCORES', 'LIMIT', 0, ARGV[2])
  if #found == 0 then return {} end
  local names, due, later = {}, {}, {}
  for at = 1, #found / 2 do names[at] = found[2 * at - 1] end
  local notes = redis.call('HMGET', KEYS[2], unpack(names))
  for at, name in ipairs(names) do
    local note = notes[at] or '60'
    due[at] = { name, found[2 * at], note }
    later[2 * at - 1] = string.format('%.0f', ARGV[1] + 1000 * string.match(note, '^%d+'))
    later[2 * at] = name
  end
  if ARGV[3] == '1' then redis.call('ZADD', KEYS[1], unpack(later)) end
  return due`
