interface Host<Job> {
  name: string
  waiting: Job[]
  running: number
  pauses: number
  /** The set of `ready` that holds it. */
  filedIn?: Set<Host<Job>>
}

/** Jobs that wait for their host to have room. */
export interface HostQueue<Job> {
  add(host: string, job: Job, place?: 'first'): void
  /** A job whose host has room. Its room is taken until `done`. */
  take(): Job | undefined
  done(host: string): void
  /** Hands out no job of this host until the result is called. */
  pause(host: string): () => void
}

/** The host with the longest queue goes first, since the scan cannot end before that host is done. */
export function createHostQueue<Job>(jobsPerHost: number): HostQueue<Job> {
  const hosts = new Map<string, Host<Job>>()
  /** The hosts with room and work, by the number of binary digits in their queue's length. */
  const ready = Array.from({ length: 33 }, () => new Set<Host<Job>>())

  function change(name: string, edit: (host: Host<Job>) => unknown): void {
    const host = hosts.get(name) ?? { name, waiting: [], running: 0, pauses: 0 }
    edit(host)
    const { waiting, running, pauses } = host
    host.filedIn?.delete(host)
    const isReady = waiting.length > 0 && running < jobsPerHost && pauses === 0
    host.filedIn = isReady ? ready[32 - Math.clz32(waiting.length)]?.add(host) : undefined
    if (waiting.length + running + pauses > 0) hosts.set(name, host)
    else hosts.delete(name)
  }

  return {
    add: (name, job, place) => change(name, ({ waiting }) => (place ? waiting.unshift(job) : waiting.push(job))),
    take() {
      const [host] = ready.findLast(({ size }) => size > 0) ?? []
      const job = host?.waiting.shift()
      if (host) change(host.name, () => host.running++)
      return job
    },
    done: (name) => change(name, (host) => host.running--),
    pause(name) {
      change(name, (host) => host.pauses++)
      return () => change(name, (host) => host.pauses--)
    },
  }
}
