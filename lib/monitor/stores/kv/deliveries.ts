import type { DeliveryClaim } from '../../store.ts'
import type { Delivery, DeliveryRef, QueuedDelivery } from '../../webhooks/delivery-records.ts'
import type { KvClient, KvNamespace } from './client.ts'
import { takeLocalLease } from './lease.ts'
import { type DeliveryMetadata, outboxKey, putAttempt, putDelivery, refIn } from './records.ts'

export async function dueDeliveries(kv: KvClient, now: number): Promise<QueuedDelivery[]> {
  return (await kv.keys<DeliveryMetadata>('outbox:'))
    .filter(({ metadata }) => metadata.dueAt <= now)
    .sort((a, b) => a.metadata.at - b.metadata.at)
    .map((listed) => ({ ...refIn(listed), route: listed.metadata.route, attempts: listed.metadata.attempts }))
}

export async function claimDelivery(
  kv: KvClient,
  namespace: KvNamespace,
  ref: DeliveryRef,
): Promise<DeliveryClaim | undefined> {
  const key = outboxKey(ref)
  const endLease = takeLocalLease(namespace, key)
  if (!endLease) return undefined
  let delivery: Delivery | undefined
  try {
    delivery = await kv.record<Delivery>(key)
  } finally {
    if (!delivery) endLease()
  }
  if (!delivery) return undefined
  return {
    delivery,
    settle: async (attempt, retry) => {
      if (attempt) await putAttempt(kv, attempt)
      await (retry ? putDelivery(kv, retry) : kv.delete(key))
    },
    release: async () => endLease(),
  }
}
