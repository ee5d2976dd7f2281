export const REFRESH_MS = 30_000
/** A page that nobody has touched for this long refreshes this seldom, since each refresh reads the store. */
const IDLE_MS = 600_000

/** Runs `refresh` now and then while the page is seen, one run at a time. It must handle its own failures. */
export function poll(refresh: () => Promise<void>): void {
  let isRunning = false
  let [ranAt, usedAt] = [Date.now(), Date.now()]
  const run = async (): Promise<void> => {
    const now = Date.now()
    if (document.hidden || isRunning || (now - usedAt >= IDLE_MS && now - ranAt < IDLE_MS)) return
    isRunning = true
    ranAt = now
    await refresh()
    isRunning = false
  }
  const wake = (): void => {
    usedAt = Date.now()
    if (usedAt - ranAt > 2 * REFRESH_MS) run()
  }
  setInterval(run, REFRESH_MS)
  for (const type of ['visibilitychange', 'pointermove', 'pointerdown', 'keydown'])
    document.addEventListener(type, wake)
}
