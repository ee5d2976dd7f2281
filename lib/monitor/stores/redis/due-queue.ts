import type { Delivery, Monitor } from '../../records.ts'
import { deliveryName, deliveryRefIn } from '../codec.ts'
import { type Due, type DueQuery, type DueQueue, MIN_HOLD_SECONDS, routingOf } from '../due-queue.ts'
import type { RedisClient } from './client.ts'
import { SHARED_KEYS } from './keys.ts'
import { TAKE_DUE } from './scripts.ts'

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
