import * as z from 'zod'
import { EventSchema, FORMAT_VERSION, type MonitorEvent, type Versioned } from '../records.ts'

export const DeliveryRefSchema = z.object({ monitorId: z.string(), webhookId: z.string(), eventId: z.string() })
export type DeliveryRef = z.infer<typeof DeliveryRefSchema>

/** Where a delivery goes. `receiver` stands for the whole URL, which is a secret. */
export interface DeliveryRoute {
  origin: string
  receiver: string
}

/** A delivery as a queue shows it, with what decides its turn. An older record has neither field. */
export interface QueuedDelivery extends DeliveryRef {
  route?: DeliveryRoute
  attempts?: number
}

/** An event that a webhook has yet to accept. It carries the event, which may outlive its place in the history. */
export interface Delivery extends Versioned, QueuedDelivery {
  event: MonitorEvent
  attempts: number
  dueAt: number
  /** Until then, the request that queued it may still be sending it. */
  sendingUntil?: number
}

export const AttemptSchema = z
  .object({
    formatVersion: z.literal(FORMAT_VERSION),
    ...DeliveryRefSchema.shape,
    eventType: z.enum(EventSchema.options.map(({ shape }) => shape.type.value)),
    attempt: z.number(),
    at: z.string(),
    status: z.enum(['delivered', 'retrying', 'failed']),
    httpStatus: z.number().nullable(),
    error: z.string().nullable(),
    nextAttemptAt: z.string().nullable(),
  })
  .meta({ id: 'DeliveryAttempt' })
export type Attempt = z.infer<typeof AttemptSchema>
