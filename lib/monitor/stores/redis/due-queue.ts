import type { Monitor } from '../../records.ts'
import type { Delivery } from '../../webhooks/delivery-records.ts'
import { deliveryName, deliveryRefIn } from '../codec.ts'
import { type Due, type DueQuery, type DueQueue, MIN_HOLD_SECONDS, routingOf } from '../due-queue.ts'
import type { RedisClient } from './client.ts'
import { SHARED_KEYS } from './keys.ts'

/**
 * KEYS: a sorted set of due times, and its notes. ARGV: the time now, the most to give, and 1 to put each off by the
 * seconds that its note starts with. Gives the name, the time and the note of each that is due.
 */
const TAKE_DUE = `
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

/** A monitor's note in the due queue: the seconds to wait for its message, and a digest of its host. */
export async function checkNote(monitor: Monitor): Promise<string> {
  const { holdSeconds, host } = await routingOf(monitor)
  return `${holdSeconds} ${host}`
}

/** A delivery's note in the due queue: the seconds to wait for its message, its event's time, its attempts and its route. */
export function deliveryNote({ event, attempts, route }: Delivery): string {
  return [
    MIN_HOLD_SECONDS,
    Date.parse(event.timestamp),
    attempts,
    ...(route ? [route.origin, route.receiver] : []),
  ].join(' ')
}

export function redisDueQueue(client: RedisClient): DueQueue {
  const { dueChecks, checkNotes, dueDeliveries, deliveryNotes } = SHARED_KEYS

  async function take(
    keys: string[],
    { now, limit, hold }: DueQuery,
  ): Promise<(Due & { name: string; detail: string; rest: string[] })[]> {
    const rows = await client.script<[string, string, string][]>(TAKE_DUE, keys, [now, limit, hold ? 1 : 0])
    return rows.map(([name, dueAt, note]) => {
      const [seconds, detail = '', ...rest] = note.split(' ')
      return { name, detail, rest, dueAt: Number(dueAt), holdSeconds: Number(seconds) }
    })
  }

  /** Puts the due times back. XX keeps out what was deleted or paused meanwhile, and too early a time is harmless. */
  async function restore<Item extends Due>(key: string, items: Item[], nameOf: (item: Item) => string): Promise<void> {
    if (items.length > 0)
      await client.command('ZADD', key, 'XX', ...items.flatMap((item) => [item.dueAt, nameOf(item)]))
  }

  return {
    knowsHosts: true,
    async checks(query) {
      const rows = await take([dueChecks, checkNotes], query)
      return rows.map(({ name, detail, rest: _, ...due }) => ({ ...due, id: name, host: detail }))
    },
    async deliveries(query) {
      return (await take([dueDeliveries, deliveryNotes], query))
        .sort((a, b) => Number(a.detail) - Number(b.detail))
        .map(({ name, dueAt, holdSeconds, rest: [attempts = '0', origin, receiver] }) => {
          const route = origin && receiver ? { origin, receiver } : undefined
          return { ref: { ...deliveryRefIn(name), route, attempts: Number(attempts) }, dueAt, holdSeconds }
        })
    },
    restoreChecks: (checks) => restore(dueChecks, checks, ({ id }) => id),
    restoreDeliveries: (deliveries) => restore(dueDeliveries, deliveries, ({ ref }) => deliveryName(ref)),
  }
}
