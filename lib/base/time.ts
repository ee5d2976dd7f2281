export const HOUR_MS = 3_600_000
export const DAY_MS: number = 24 * HOUR_MS
export const DAY_SECONDS: number = DAY_MS / 1000

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms))
}
