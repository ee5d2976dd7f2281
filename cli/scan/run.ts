import { setTimeout as delay } from 'node:timers/promises'
import { quote } from '../../lib/base/text.ts'
import type { ListedRemote } from '../../lib/model/listing.ts'
import { findingAt } from '../../lib/model/rule.ts'
import { CONNECTION } from '../../lib/rules/connection/rules.ts'
import { judgeListedUrl } from '../../lib/rules/listing/judge.ts'
import { createBackoff, MAX_PAUSE_SECONDS } from './backoff.ts'
import { createGate } from './gate.ts'
import { createHostQueue } from './host-queue.ts'
import {
  inspectRemote,
  type RemoteInspection,
  type RemoteOptions,
  type RemoteOutcome,
  unseen,
} from './inspect-remote.ts'
import { type LineIdentity, SCAN_FORMAT_VERSION, type ScanLine } from './line.ts'

export interface ScanOptions extends Omit<RemoteOptions, 'concurrency'> {
  /** Remotes looked at side by side. */
  concurrency: number
  /** Requests in flight to one host. */
  perHost: number
  /** Calls back after a pause, and gives the function that cancels it. Tests pass their own. */
  after?(seconds: number, callback: () => void): () => void
}

export interface Target {
  remote: ListedRemote
  identity: LineIdentity
}

interface Job extends Target {
  host: string
  failures: number
  throttles: number
}

/** A registry is sorted by name, so one host's listings stand together, and spreading the work takes a long view. */
const MAX_WAITING = 50_000
const MAX_THROTTLED_TRIES = 4
const RETRY_SECONDS = 1
/** Any server may turn out to speak HTTP+SSE, which needs its stream and one request. */
const REQUESTS_PER_REMOTE = 2

function afterSeconds(seconds: number, callback: () => void): () => void {
  const timer = setTimeout(callback, seconds * 1000)
  return () => clearTimeout(timer)
}

function notAsked(host: string): RemoteOutcome {
  const message = `${quote(host)} kept answering 429 (too many requests), so we did not ask it about this server.`
  return unseen('blocked', [findingAt(CONNECTION.throttled, 'endpoint', message)])
}

/** A fault of ours on one server must not end the scan, nor every `--resume` after it. */
function ownFault(error: unknown): RemoteInspection {
  // The error's message may quote the URL with its credentials.
  const message = `We could not look, because of a fault in mcp-lookout (${error instanceof Error ? error.name : 'unknown'}).`
  const fix = 'Run validate on this endpoint to see the error, and report it.'
  return { outcome: unseen('blocked', [findingAt(CONNECTION.stopped, 'endpoint', message, { fix })]) }
}

/**
 * Looks at every target, and records a line for each as it ends. On `signal` it ends its sessions, and records no try
 * that was cut short. If `targets` throws, those taken so far are finished first.
 */
export async function scan(
  targets: AsyncIterable<Target>,
  { concurrency, perHost, after = afterSeconds, ...options }: ScanOptions,
  record: (line: ScanLine) => void,
): Promise<void> {
  const broken = new AbortController()
  const signal = AbortSignal.any([broken.signal, ...(options.signal ? [options.signal] : [])])
  const queue = createHostQueue<Job>(Math.max(1, Math.floor(perHost / REQUESTS_PER_REMOTE)))
  const gate = createGate(perHost, options.fetch ?? fetch)
  const backoff = createBackoff()
  const running = new Set<Promise<void>>()
  const timers = new Set<() => void>()
  let unfinished = 0
  let wake = (): void => {}
  signal.addEventListener('abort', () => wake())

  function later(seconds: number, work: () => void): void {
    const cancel = after(seconds, () => {
      timers.delete(cancel)
      work()
      wake()
    })
    timers.add(cancel)
  }

  function finish({ identity }: Target, outcome: RemoteOutcome): void {
    unfinished--
    record({ formatVersion: SCAN_FORMAT_VERSION, ...identity, ...outcome })
  }

  /** Queues the job again if its trouble deserves another try. */
  function triesAgain(
    job: Job,
    { trouble, retryAfterSeconds }: RemoteInspection,
    crowdedAt: string | undefined,
  ): boolean {
    const asksTooMuch = (retryAfterSeconds ?? 0) > MAX_PAUSE_SECONDS
    if (trouble === 'throttled') {
      later(backoff.throttled(job.host, retryAfterSeconds), queue.pause(job.host))
      if (asksTooMuch || ++job.throttles === MAX_THROTTLED_TRIES || backoff.hasGivenUp(job.host)) return false
      // The first request after a pause is the likeliest to be let through.
      queue.add(job.host, job, 'first')
      return true
    }
    backoff.answered(job.host)
    if (!trouble || asksTooMuch) return false
    // Waiting for our own limit is no fault of the server's. The job takes its turn at the host that it leads to.
    if (crowdedAt && job.host === new URL(job.remote.url).hostname) job.host = crowdedAt
    else if (job.failures++ > 0) return false
    later(retryAfterSeconds || RETRY_SECONDS, () => queue.add(job.host, job))
    return true
  }

  async function work(job: Job): Promise<void> {
    if (backoff.hasGivenUp(job.host)) return finish(job, notAsked(job.host))
    const passage = gate(job.host)
    const inFlight = Math.min(perHost, REQUESTS_PER_REMOTE)
    const seen = await inspectRemote(job.remote, {
      ...options,
      signal,
      fetch: passage.fetch,
      concurrency: inFlight,
    }).catch(ownFault)
    if (!signal.aborted && !triesAgain(job, seen, passage.crowdedAt)) finish(job, seen.outcome)
  }

  function start(job: Job): void {
    const { host } = job
    const task = work(job)
      .catch((error) => broken.abort(error))
      .finally(() => {
        running.delete(task)
        queue.done(host)
        wake()
      })
    running.add(task)
  }

  async function feed(): Promise<void> {
    for await (const target of targets) {
      while (unfinished >= MAX_WAITING && !signal.aborted) await delay(100)
      if (signal.aborted) return
      unfinished++
      const findings = judgeListedUrl(target.remote)
      if (findings.length > 0) finish(target, unseen('skipped', findings))
      else {
        const host = new URL(target.remote.url).hostname
        queue.add(host, { ...target, host, failures: 0, throttles: 0 })
        wake()
      }
    }
  }

  let isFeeding = true
  const feeding = feed().finally(() => {
    isFeeding = false
    wake()
  })
  feeding.catch(() => {})
  while (!signal.aborted && (isFeeding || unfinished > 0)) {
    const job = running.size < concurrency ? queue.take() : undefined
    if (job) start(job)
    else
      await new Promise<void>((resolve) => {
        wake = resolve
      })
  }
  await Promise.all(running)
  for (const cancel of timers) cancel()
  signal.throwIfAborted()
  await feeding
}
