export type Release = () => void

/** Hands out places for requests in flight. */
export interface Limiter {
  /** Resolves with the function that gives the place back, or with undefined if `signal` aborts first. */
  acquire(signal?: AbortSignal): Promise<Release | undefined>
}

/** A cap on the number of requests, such as a Worker's subrequests. */
export interface RequestBudget {
  /** Spends one request, or says that none is left. */
  take(): boolean
}

/** First come, first served. */
export function createLimiter(places: number): Limiter {
  let free = places
  const waiting = new Set<() => void>()

  function takePlace(): Release {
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
      if (free > 0) return Promise.resolve(takePlace())
      return new Promise((resolve) => {
        const settle = (): void => {
          waiting.delete(settle)
          signal?.removeEventListener('abort', settle)
          resolve(signal?.aborted ? undefined : takePlace())
        }
        waiting.add(settle)
        signal?.addEventListener('abort', settle)
      })
    },
  }
}
