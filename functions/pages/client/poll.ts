export const REFRESH_MS = 30_000

/** Runs `refresh` now and then while the page is seen, one run at a time. It must handle its own failures. */
export function poll(refresh: () => Promise<void>): void {
  let isRunning = false
  let ranAt = Date.now()
  const run = async (): Promise<void> => {
    if (document.hidden || isRunning) return
    isRunning = true
    ranAt = Date.now()
    await refresh()
    isRunning = false
  }
  setInterval(run, REFRESH_MS)
  document.addEventListener('visibilitychange', () => Date.now() - ranAt >= REFRESH_MS && run())
}
