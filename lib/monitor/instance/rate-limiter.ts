export interface RateLimiter {
  /** Counts one use of `key`. Gives 0 if it is allowed, or else the seconds to wait. */
  take(key: string, perMinute: number): Promise<number>
}

const WINDOW_MS = 60_000
const MAX_KEYS = 50_000

/** Counts in this process alone, in windows of one minute from each key's first use. */
export function createMemoryRateLimiter(now: () => number = () => Date.now()): RateLimiter {
  // Windows are inserted as they open, so the oldest is always first.
  const windows = new Map<string, { endsAt: number; uses: number }>()
  return {
    async take(key, perMinute) {
      const time = now()
      for (const [oldKey, { endsAt }] of windows) {
        if (endsAt > time && windows.size <= MAX_KEYS) break
        windows.delete(oldKey)
      }
      const window = windows.get(key) ?? { endsAt: time + WINDOW_MS, uses: 0 }
      windows.set(key, window)
      return ++window.uses <= perMinute ? 0 : Math.ceil((window.endsAt - time) / 1000)
    },
  }
}

const REST_MS = 5000

/**
 * Counts in both, so that `own` is up to date when `shared` fails. Then `shared` is left alone for a while, so that
 * not every request waits for it.
 */
export function withFallback(shared: RateLimiter, own: RateLimiter, now: () => number = () => Date.now()): RateLimiter {
  let restsUntil = 0
  return {
    async take(key, perMinute) {
      const wait = await own.take(key, perMinute)
      if (wait > 0 || now() < restsUntil) return wait
      return shared.take(key, perMinute).catch(() => {
        restsUntil = now() + REST_MS
        return 0
      })
    },
  }
}
