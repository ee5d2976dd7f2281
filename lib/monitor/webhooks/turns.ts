import type { QueuedDelivery } from './delivery-records.ts'

/** Deliveries are few at a time, so that receivers that hang leave connections for the checks. */
const AT_ONCE = 3
/** One origin never has every turn, so another's delivery need not wait for it. */
const AT_ONCE_FOR_AN_ORIGIN = 2
/** After this many timeouts, a receiver's other deliveries are left to the next invocation. */
const MAX_TIMEOUTS = 2

interface Usage {
  running: number
  turns: number
  timeouts: number
}

interface Waiter {
  origin: Usage
  receiver: Usage
  isRetry: boolean
  start(end: EndTurn | undefined): void
}

type EndTurn = (timedOut: boolean) => void

/** Shares an invocation's deliveries fairly between receivers. */
export interface Turns {
  /** Resolves with the function that ends the turn, or with undefined if the receiver has been hanging. */
  take(delivery: QueuedDelivery): Promise<EndTurn | undefined>
}

/** First attempts go before retries. Then the origin, and within it the URL, that has had the fewest turns. */
function goesBefore(a: Waiter, b: Waiter): boolean {
  const order = Number(a.isRetry) - Number(b.isRetry) || a.origin.turns - b.origin.turns
  return (order || a.receiver.turns - b.receiver.turns) < 0
}

export function createTurns(): Turns {
  const usages = new Map<string, Usage>()
  const waiting = new Set<Waiter>()
  let running = 0

  function usageOf(name: string): Usage {
    const usage = usages.get(name) ?? { running: 0, turns: 0, timeouts: 0 }
    usages.set(name, usage)
    return usage
  }

  function nextWaiter(): Waiter | undefined {
    let next: Waiter | undefined
    for (const waiter of waiting) {
      if (waiter.receiver.timeouts >= MAX_TIMEOUTS) {
        waiting.delete(waiter)
        waiter.start(undefined)
      } else if (waiter.origin.running < AT_ONCE_FOR_AN_ORIGIN && (!next || goesBefore(waiter, next))) next = waiter
    }
    return next
  }

  function handOut(): void {
    while (running < AT_ONCE) {
      const waiter = nextWaiter()
      if (!waiter) return
      const { origin, receiver } = waiter
      waiting.delete(waiter)
      running++
      origin.running++
      origin.turns++
      receiver.turns++
      waiter.start((timedOut) => {
        running--
        origin.running--
        receiver.timeouts += Number(timedOut)
        handOut()
      })
    }
  }

  return {
    take: ({ webhookId, route, attempts = 0 }) =>
      new Promise((start) => {
        const [origin, receiver] = [
          usageOf(`origin ${route?.origin ?? webhookId}`),
          usageOf(route?.receiver ?? webhookId),
        ]
        // Deliveries that are handed in together compete, so the first turns wait for all of them.
        queueMicrotask(handOut)
        waiting.add({ origin, receiver, isRetry: attempts > 0, start })
      }),
  }
}
