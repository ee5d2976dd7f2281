import { reachesImpact } from '../../compare/kinds.ts'
import { isOfKind } from '../../compare/select.ts'
import type { MonitorChange } from '../change.ts'
import type { MonitorEvent } from '../records.ts'
import type { DeliveryRoute } from './delivery-records.ts'
import type { Webhook } from './records.ts'

export function isOfKinds(change: MonitorChange, kinds: readonly string[]): boolean {
  return kinds.some((kind) => isOfKind(change, kind))
}

/** Whether a webhook is sent an event. */
export function wantsEvent({ minImpact, kinds = [] }: Webhook, event: MonitorEvent): boolean {
  if (event.type !== 'server.changed' || reachesImpact(event.data.impact, minImpact)) return true
  // A truncated event may have lost the very change that `kinds` asks for.
  return event.data.truncated ? kinds.length > 0 : event.data.changes.some((change) => isOfKinds(change, kinds))
}

export function routeOf({ id, origin, urlDigest }: Webhook): DeliveryRoute {
  return { origin, receiver: urlDigest ?? id }
}
