import { fromBase64 } from '../../../base/bytes.ts'
import { DAY_SECONDS } from '../../../base/time.ts'
import type { CheckState, Monitor, MonitorEvent } from '../../records.ts'
import { type Archive, type MonitorCore, type MonitorPast, RETENTION, type Store } from '../../store.ts'
import type { Delivery, DeliveryRef } from '../../webhooks/delivery-records.ts'
import type { WebhookFault } from '../../webhooks/records.ts'
import { deliveryName, deliveryRefIn, parseRecord, unpackBaseline } from '../codec.ts'
import type { Argument, RedisClient } from './client.ts'
import { deliveryNote } from './due-queue.ts'
import { RedisHistory } from './history.ts'
import { monitorKeys, SHARED_KEYS } from './keys.ts'

/** KEYS: the record and the checks. ARGV: the checks, newest first. */
const RESTORE_CHECKS = `
  if redis.call('HEXISTS', KEYS[1], 'monitor') == 1 then return 'present' end
  redis.call('DEL', KEYS[2])
  if #ARGV > 0 then redis.call('RPUSH', KEYS[2], unpack(ARGV)) end
  return 'done'`

/** KEYS: the outbox, the due times and the notes. ARGV: the name, JSON, time and note of each delivery. */
const RESTORE_DELIVERIES = `
  for at = 1, #ARGV, 4 do
    if redis.call('HSETNX', KEYS[1], ARGV[at], ARGV[at + 1]) == 1 then
      redis.call('ZADD', KEYS[2], ARGV[at + 2], ARGV[at])
      redis.call('HSET', KEYS[3], ARGV[at], ARGV[at + 3])
    end
  end
  return 'done'`

/** `rewrite` fills a list with the `most` values whose names sort last, and gives the values left over. */
const REWRITE = `
  local function field(json, name) return string.match(json, '"' .. name .. '":"([^"]*)"') end
  local function rewrite(list, valuesByName, most)
    local names, kept, surplus = {}, {}, {}
    for name in pairs(valuesByName) do table.insert(names, name) end
    table.sort(names, function(a, b) return a > b end)
    for at, name in ipairs(names) do table.insert(at <= most and kept or surplus, valuesByName[name]) end
    redis.call('DEL', list)
    redis.call('RPUSH', list, unpack(kept))
    return surplus
  end`

/** KEYS: the events and their ids. ARGV: the id and JSON of each event. */
const RESTORE_EVENTS = `${REWRITE}
  for at = 1, #ARGV, 2 do redis.call('HSETNX', KEYS[1], ARGV[at], ARGV[at + 1]) end
  local stored, ids = redis.call('HGETALL', KEYS[1]), {}
  for at = 1, #stored, 2 do ids[field(stored[at + 1], 'timestamp') .. stored[at]] = stored[at] end
  for _, id in ipairs(rewrite(KEYS[2], ids, ${RETENTION.events})) do redis.call('HDEL', KEYS[1], id) end
  return 'done'`

/** KEYS: the attempts. ARGV: the JSON of each. */
const RESTORE_ATTEMPTS = `${REWRITE}
  local attempts = {}
  for _, source in ipairs({ ARGV, redis.call('LRANGE', KEYS[1], 0, -1) }) do
    for _, one in ipairs(source) do attempts[field(one, 'at') .. field(one, 'webhookId') .. field(one, 'eventId')] = one end
  end
  rewrite(KEYS[1], attempts, ${RETENTION.attempts})
  redis.call('EXPIRE', KEYS[1], ${RETENTION.attemptDays * DAY_SECONDS})
  return 'done'`

/** The faults in a record's field of that name. */
export function faultsIn(lines: string | null | undefined): WebhookFault[] | undefined {
  return lines ? lines.split('\n').map((line) => JSON.parse(line)) : undefined
}

export class RedisArchive implements Archive {
  readonly #client: RedisClient
  readonly #store: Pick<Store, 'create' | 'checks' | 'setWebhookFault'>

  constructor(client: RedisClient, store: Pick<Store, 'create' | 'checks' | 'setWebhookFault'>) {
    this.#client = client
    this.#store = store
  }

  ids(after: string, limit: number): Promise<string[]> {
    return this.#client.command('ZRANGEBYLEX', SHARED_KEYS.ids, after ? `(${after}` : '-', '+', 'LIMIT', 0, limit)
  }

  async core(id: string): Promise<MonitorCore | undefined> {
    const [[monitor, stateText, gzip, faults], checks] = await Promise.all([
      this.#client.command<(string | null)[]>(
        'HMGET',
        monitorKeys(id).record,
        'monitor',
        'state',
        'baseline',
        'faults',
      ),
      this.#store.checks(id),
    ])
    if (!monitor || !stateText || !gzip) return undefined
    const state = parseRecord<CheckState>(stateText)
    const days = await new RedisHistory(this.#client).days(id)
    const core = {
      ...(days.length > 0 && { days }),
      settings: parseRecord<Monitor>(monitor),
      state,
      checks,
      baseline: { revision: state.revision, gzip },
    }
    return faults ? { ...core, webhookFaults: faultsIn(faults) } : core
  }

  eventIds(id: string): Promise<string[]> {
    return this.#client.command('LRANGE', monitorKeys(id).eventIds, 0, -1)
  }

  async events(id: string, eventIds: string[]): Promise<MonitorEvent[]> {
    const texts = await this.#client.command<(string | null)[]>('HMGET', monitorKeys(id).events, ...eventIds)
    return texts.filter((text) => text !== null).map((text) => parseRecord<MonitorEvent>(text))
  }

  async pending(id: string): Promise<DeliveryRef[]> {
    const names = await this.#client.command<string[]>('HKEYS', monitorKeys(id).outbox)
    return names.filter((name) => name.startsWith(id)).map(deliveryRefIn)
  }

  async delivery(ref: DeliveryRef): Promise<Delivery | undefined> {
    const text = await this.#client.command<string | null>('HGET', monitorKeys(ref.monitorId).outbox, deliveryName(ref))
    return text ? parseRecord<Delivery>(text) : undefined
  }

  async restoreCore({
    settings,
    state,
    checks,
    days,
    baseline: { gzip },
    webhookFaults = [],
  }: MonitorCore): Promise<void> {
    const keys = monitorKeys(settings.id)
    const baseline = await unpackBaseline((fromBase64(gzip) as Uint8Array<ArrayBuffer>).buffer)
    const texts = checks.map((check) => JSON.stringify(check))
    if ((await this.#client.script(RESTORE_CHECKS, [keys.record, keys.checks], texts)) === 'present') return
    if (days) await new RedisHistory(this.#client).restoreDays(settings.id, days)
    await this.#store.create(settings, { state, baseline, events: [], deliveries: [] })
    for (const fault of webhookFaults) await this.#store.setWebhookFault(settings.id, fault.webhookId, fault)
  }

  async restorePast(id: string, { deliveries, events, attempts }: MonitorPast): Promise<void> {
    const keys = monitorKeys(id)
    const writes: [lua: string, keys: string[], args: Argument[]][] = [
      [RESTORE_EVENTS, [keys.events, keys.eventIds], events.flatMap((event) => [event.id, JSON.stringify(event)])],
      [RESTORE_ATTEMPTS, [keys.attempts], attempts.map((attempt) => JSON.stringify(attempt))],
      [
        RESTORE_DELIVERIES,
        [keys.outbox, SHARED_KEYS.dueDeliveries, SHARED_KEYS.deliveryNotes],
        deliveries.flatMap((one) => [deliveryName(one), JSON.stringify(one), one.dueAt, deliveryNote(one)]),
      ],
    ]
    for (const [lua, used, args] of writes) if (args.length > 0) await this.#client.script(lua, used, args)
  }
}
