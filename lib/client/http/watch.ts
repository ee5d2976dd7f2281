import type { Failure } from '../../model/exchange.ts'

const MAX_TIMER_MS = 2 ** 31 - 1

/** The reasons for which one request may be given up. The first to occur is its failure. */
export interface Watch {
  signal: AbortSignal
  after(ms: number, failure: Failure): Watch
  on(signal: AbortSignal | undefined, failure: Failure): Watch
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

export function createWatch(): Watch {
  const controller = new AbortController()
  const cleanups: (() => void)[] = []
  let first: Failure | undefined
  const giveUp = (failure: Failure): void => {
    first ??= failure
    controller.abort()
  }
  const watch: Watch = {
    signal: controller.signal,
    after(ms, failure) {
      const timer = setTimeout(() => giveUp(failure), Math.min(Math.max(ms, 0), MAX_TIMER_MS))
      cleanups.push(() => clearTimeout(timer))
      return watch
    },
    on(signal, failure) {
      const listener = (): void => giveUp(failure)
      if (signal?.aborted) listener()
      const listeners = signal && listenersOf(signal)
      listeners?.add(listener)
      cleanups.push(() => listeners?.delete(listener))
      return watch
    },
    failure: () => first,
    abort: () => controller.abort(),
    dispose() {
      for (const cleanup of cleanups) cleanup()
    },
  }
  return watch
}
