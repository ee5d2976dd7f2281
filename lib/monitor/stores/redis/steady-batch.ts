import type { Argument, RedisClient } from './client.ts'
import { monitorKeys, SHARED_KEYS } from './keys.ts'
import { COMMIT_STEADY } from './scripts.ts'

const MAX_BATCH = 40
/** Shorter than what is left of a lease at its worst, since one that waits here is not renewed. */
const MAX_WAIT_MS = 10_000

export interface SteadyWrite {
  id: string
  token: string
  /** The record's stamp when it was claimed. */
  stamp: string
  /** From the state that was claimed to the new one. */
  delta: string
  check: string
  checkState: string
  due: Argument
  lagMs: Argument
}

type Waiting = { write: SteadyWrite; resolve(answer: unknown): void; reject(error: unknown): void }

/** Gathers the commits of steady monitors, so that they share a script, a write of the due times and the counters. */
export class SteadyBatch {
  readonly #client: RedisClient
  readonly #waiting: Waiting[] = []
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(client: RedisClient) {
    this.#client = client
  }

  /** Resolves with `done`, `lost` or `edited` once the batch has been sent. */
  add(write: SteadyWrite): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ write, resolve, reject }) >= MAX_BATCH) this.send()
      else this.#timer ??= setTimeout(() => this.send(), MAX_WAIT_MS)
    })
  }

  send(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const batch = this.#waiting.splice(0)
    if (batch.length === 0) return
    const writes = batch.map(({ write }) => write)
    const own = writes.flatMap(({ id }) => [monitorKeys(id).record, monitorKeys(id).checks])
    const lagMs = writes.findLast((write) => write.lagMs !== '')?.lagMs ?? ''
    const args = writes.flatMap(({ token, stamp, delta, check, checkState, due }) => [
      token,
      stamp,
      delta,
      check,
      checkState,
      due,
    ])
    const answers = this.#client.script<string[]>(
      COMMIT_STEADY,
      [SHARED_KEYS.dueChecks, SHARED_KEYS.counters, ...own],
      [lagMs, ...args],
    )
    for (const [index, { resolve, reject }] of batch.entries()) answers.then((all) => resolve(all[index]), reject)
  }
}
