import type { DeliveryClaim } from '../../store.ts'
import type { Attempt, Delivery, DeliveryRef } from '../../webhooks/delivery-records.ts'
import { deliveryName, parseRecord } from '../codec.ts'
import type { RedisClient } from './client.ts'
import { settle as settleScript } from './delivery-scripts.ts'
import { deliveryNote } from './due-queue.ts'
import { monitorKeys } from './keys.ts'
import { takeLease } from './lease.ts'
import { jsonOf } from './script-arguments.ts'

export async function claimDelivery(
  client: RedisClient,
  ref: DeliveryRef,
  now: () => number,
): Promise<DeliveryClaim | undefined> {
  const name = deliveryName(ref)
  const slot = { key: monitorKeys(ref.monitorId).outbox, field: `lease:${name}`, read: [name] }
  const lease = await takeLease(client, slot, now)
  if (typeof lease === 'string') return undefined
  const text = lease.values[0] as string
  const settle = (token: string, delivery: string, due: number, attempt?: Attempt, note = ''): Promise<unknown> => {
    const logged = { note, attempt: jsonOf(attempt), outcome: attempt?.status ?? '' }
    return settleScript(client, ref.monitorId, { token, name, delivery, due, ...logged })
  }
  const release = (due: number): Promise<void> => lease.release((token) => settle(token, text, due))
  try {
    const delivery = parseRecord<Delivery>(text)
    return {
      delivery,
      settle: async (attempt, retry) => {
        await lease.endWith((token) =>
          settle(token, jsonOf(retry), retry?.dueAt ?? 0, attempt, retry && deliveryNote(retry)),
        )
      },
      release: () => release(delivery.dueAt),
    }
  } catch (error) {
    await release(now())
    throw error
  }
}
