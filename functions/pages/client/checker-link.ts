import type { CheckRequest, Tasks } from './checker.ts'

export type AskChecker = <Task extends keyof Tasks>(
  task: Task,
  request: CheckRequest,
) => Promise<ReturnType<Tasks[Task]>>

const FAILURE = 'The checker could not run. Reload the page to try again.'

/** Starts the Web Worker. That happens once, at load, so that checking makes no request at all. */
export function startChecker(url: string): AskChecker {
  const worker = new Worker(url)
  /** The worker answers in the order in which it was asked. */
  const waiting: { resolve(answer: never): void; reject(error: Error): void }[] = []
  let isUnavailable = false
  worker.addEventListener('message', ({ data }) => waiting.shift()?.resolve(data as never))
  worker.addEventListener('error', (event) => {
    // A task that throws gives an ErrorEvent. A script that does not load gives a plain event.
    isUnavailable = !(event instanceof ErrorEvent)
    for (const { reject } of waiting.splice(0, isUnavailable ? waiting.length : 1)) reject(new Error(FAILURE))
  })
  return (task, request) =>
    new Promise((resolve, reject) => {
      if (isUnavailable) return reject(new Error(FAILURE))
      waiting.push({ resolve, reject })
      worker.postMessage({ task, request })
    })
}
