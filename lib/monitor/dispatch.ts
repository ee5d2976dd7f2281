import { LIMITS } from '../limits.ts'
import { checkIfDue } from './check.ts'
import { deliverAll } from './deliver.ts'
import type { DeliveryRef } from './records.ts'
import { logFailure, type Service } from './service.ts'

/** Ids only, so that work can be sent elsewhere without a secret. */
export interface Work {
  checks: string[]
  deliveries: DeliveryRef[]
}

/**
 * Sees to it that `checkIfDue` is called for each check and `attemptDelivery` for each delivery. Either may be called
 * twice, or not at all: whatever is not done stays due.
 */
export interface Dispatcher {
  dispatch(work: Work): Promise<void>
}

/** With fewer subrequests than this for each check that is running, they would only cut each other short. */
const REQUESTS_FOR_A_LANE = 16

/** Does the work in this invocation, in one lane for each connection, so that a server that hangs holds up only its own. */
export function inProcessDispatcher(service: Service): Dispatcher {
  return {
    async dispatch({ checks, deliveries }) {
      const delivered = deliverAll(service, deliveries)
      const affordable = Math.max(1, Math.floor(service.wire.budget.left / REQUESTS_FOR_A_LANE))
      const lanes = Math.min(LIMITS.inFlight, checks.length, affordable)
      const connections = Math.floor(LIMITS.inFlight / lanes)
      const queue = checks.values()
      const runLane = async (): Promise<void> => {
        for (const id of queue) {
          if (!service.hasRoom()) return
          await logFailure(service, id, checkIfDue(service, id, connections))
        }
      }
      await Promise.all([delivered, ...Array.from({ length: lanes }, runLane)])
    },
  }
}
