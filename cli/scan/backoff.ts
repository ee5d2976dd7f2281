/** The longest pause that we wait out for one remote. */
export const MAX_PAUSE_SECONDS = 60
const MAX_OWN_PAUSE_SECONDS = 16
/** A host that has answered only 429 through this many seconds of pauses is left alone. */
const MAX_THROTTLED_SECONDS = 300

/** Remembers which hosts answer 429. */
export interface Backoff {
  /** Notes a 429, and gives the seconds for which to leave the host alone. */
  throttled(host: string, retryAfterSeconds: number | undefined): number
  answered(host: string): void
  hasGivenUp(host: string): boolean
}

export function createBackoff(): Backoff {
  const runs = new Map<string, { count: number; seconds: number }>()
  const hasGivenUp = (host: string): boolean => (runs.get(host)?.seconds ?? 0) >= MAX_THROTTLED_SECONDS
  return {
    throttled(host, asked) {
      const run = runs.get(host) ?? { count: 0, seconds: 0 }
      runs.set(host, run)
      const own = Math.min(2 ** run.count++, MAX_OWN_PAUSE_SECONDS)
      // A long wait may be meant for one server of many on the host. Three in a row are taken as the host's.
      const isTooLong = asked !== undefined && asked > MAX_PAUSE_SECONDS
      const seconds = asked === undefined || isTooLong ? own : Math.max(asked, 1)
      run.seconds += isTooLong ? MAX_THROTTLED_SECONDS / 3 : seconds
      return hasGivenUp(host) ? 0 : seconds
    },
    answered: (host) => void runs.delete(host),
    hasGivenUp,
  }
}
