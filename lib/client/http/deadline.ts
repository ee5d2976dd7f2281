import type { Failure } from '../../model/exchange.ts'

const MAX_TIMER_MS = 2 ** 31 - 1

/** Every request ends with an abort, and making a new error for each is slow. */
const DONE = new Error('the request is done')

/** The timers and signals that can abort one request. The first to fire gives the request's failure. */
export interface Deadline {
  signal: AbortSignal
  after(ms: number, failure: Failure): Deadline
  on(signal: AbortSignal | undefined, failure: Failure): Deadline
  failure(): Failure | undefined
  abort(): void
  dispose(): void
}

const listenersBySignal = new WeakMap<AbortSignal, Set<() => void>>()

/** Dozens of requests watch a run's signal, and Node 20 prints a warning at its eleventh listener. */
function listenersOf(signal: AbortSignal): Set<() => void> {
  const known = listenersBySignal.get(signal)
  if (known) return known
  const listeners = new Set<() => void>()
  listenersBySignal.set(signal, listeners)
  signal.addEventListener('abort', () => {
    for (const listener of listeners) listener()
  })
  return listeners
}

export function createDeadline(): Deadline {
  const controller = new AbortController()
  const cleanups: (() => void)[] = []
  let first: Failure | undefined
  const giveUp = (failure: Failure): void => {
    first ??= failure
    controller.abort()
  }
  const deadline: Deadline = {
    signal: controller.signal,
    after(ms, failure) {
      const timer = setTimeout(() => giveUp(failure), Math.min(Math.max(ms, 0), MAX_TIMER_MS))
      cleanups.push(() => clearTimeout(timer))
      return deadline
    },
    on(signal, failure) {
      const listener = (): void => giveUp(failure)
      if (signal?.aborted) listener()
      const listeners = signal && listenersOf(signal)
      listeners?.add(listener)
      cleanups.push(() => listeners?.delete(listener))
      return deadline
    },
    failure: () => first,
    abort: () => controller.abort(DONE),
    dispose() {
      for (const cleanup of cleanups) cleanup()
    },
  }
  return deadline
}
