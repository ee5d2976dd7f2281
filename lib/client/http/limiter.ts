type Release = () => void

/** Hands out slots for requests in flight. */
export interface Limiter {
  /** Resolves with the function that gives the slot back, or with undefined if `signal` aborts first. */
  acquire(signal?: AbortSignal): Promise<Release | undefined>
}

/** A cap on the number of requests, such as a Worker's subrequests. */
export interface RequestBudget {
  /** Spends one request, or says that none is left. */
  take(): boolean
}

/** A limiter that serves waiting requests in order. */
export function createLimiter(slots: number): Limiter {
  let free = slots
  const waiting = new Set<() => void>()

  function takeSlot(): Release {
    free--
    let held = true
    return () => {
      if (!held) return
      held = false
      free++
      waiting.values().next().value?.()
    }
  }

  return {
    acquire(signal) {
      if (signal?.aborted) return Promise.resolve(undefined)
      if (free > 0) return Promise.resolve(takeSlot())
      return new Promise((resolve) => {
        const settle = (): void => {
          waiting.delete(settle)
          signal?.removeEventListener('abort', settle)
          resolve(signal?.aborted ? undefined : takeSlot())
        }
        waiting.add(settle)
        signal?.addEventListener('abort', settle)
      })
    },
  }
}
