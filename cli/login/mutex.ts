import { randomUUID } from 'node:crypto'
import { readdir, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/** A holder keeps touching its claim, so one this old was left by a process that died. */
const STALE_MS = 15_000
const TOUCH_MS = 2000
const MAX_PAUSE_MS = 100

/** Whether anyone else has a live claim. Stale ones are removed. */
async function isContested(path: string, own: string): Promise<boolean> {
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(`${basename(path)}.lock`) || name === basename(own)) continue
    const claim = join(dirname(path), name)
    const touchedAt = (await stat(claim).catch(() => undefined))?.mtimeMs ?? 0
    // A time in the future was written before the clock was set back.
    if (Math.abs(Date.now() - touchedAt) < STALE_MS) return true
    await rm(claim, { force: true })
  }
  return false
}

/**
 * Waits until nobody else, in any process, holds `path`, and gives the function that lets go of it.
 *
 * Each contender writes a claim beside the file and then looks for others, so of any two, one sees the other and tries again.
 * No name is used twice, so removing a stale claim never removes a live one. With one shared name, as proper-lockfile has,
 * two processes that both find it stale can both take it.
 */
export async function holdFile(path: string): Promise<() => Promise<void>> {
  for (;;) {
    const claim = `${path}.lock-${randomUUID()}`
    await writeFile(claim, '', { flag: 'wx', mode: 0o600 })
    const touching = setInterval(() => utimes(claim, new Date(), new Date()).catch(() => {}), TOUCH_MS)
    const release = (): Promise<void> => {
      clearInterval(touching)
      return rm(claim, { force: true })
    }
    let isHeld = false
    try {
      isHeld = !(await isContested(path, claim))
    } finally {
      if (!isHeld) await release()
    }
    if (isHeld) return release
    await sleep(Math.random() * MAX_PAUSE_MS)
  }
}
