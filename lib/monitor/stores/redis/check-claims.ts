import type { CheckState, Monitor } from '../../records.ts'
import { DEFAULT_SETTINGS } from '../../settings.ts'
import type { Claim, Commit, MakeRoom, Steady, SteadyClaim, StoredMonitor } from '../../store.ts'
import { parseRecord } from '../codec.ts'
import type { RedisClient } from './client.ts'
import { deltaOf } from './delta.ts'
import type { RedisHistory } from './history.ts'
import { monitorKeys } from './keys.ts'
import { type Lease, takeLease } from './lease.ts'
import { TAKE_LEASE_BRIEFLY } from './lease-scripts.ts'
import { baselineIn, storedIn, type Value } from './record.ts'
import { eventArgs, lagOf, outcomeArgs, scheduleArgs } from './script-arguments.ts'
import * as scripts from './scripts.ts'
import { SteadyBatch } from './steady-batch.ts'

/** The fields of a record that a check reads. */
const CLAIMED = ['monitor', 'state', 'stamp', 'baseline']

/** Takes a monitor for one check, and stores what came of it. */
export class CheckClaims {
  readonly #client: RedisClient
  readonly #history: RedisHistory
  readonly #batch: SteadyBatch
  readonly #now: () => number

  constructor(client: RedisClient, history: RedisHistory, now: () => number) {
    this.#client = client
    this.#history = history
    this.#batch = new SteadyBatch(client)
    this.#now = now
  }

  async claim(id: string, makeRoom?: MakeRoom): Promise<Claim | 'busy' | undefined> {
    const lease = await takeLease(
      this.#client,
      { key: monitorKeys(id).record, field: 'lease', read: CLAIMED },
      this.#now,
    )
    if (typeof lease === 'string') return lease === 'busy' ? lease : undefined
    return this.#unlessUnreadable(id, lease, () => this.#claimOf(id, lease, lease.values, makeRoom))
  }

  async claimBriefly(id: string, makeRoom?: MakeRoom): Promise<SteadyClaim | Claim | 'busy' | undefined> {
    const slot = { key: monitorKeys(id).record, field: 'lease', read: ['monitor', 'state', 'stamp', 'steady'] }
    const lease = await takeLease(this.#client, { ...slot, script: TAKE_LEASE_BRIEFLY }, this.#now)
    if (typeof lease === 'string') return lease === 'busy' ? lease : undefined
    return this.#unlessUnreadable(id, lease, async () =>
      lease.values[0] ? this.#claimOf(id, lease, lease.values, makeRoom) : this.#steadyClaimOf(id, lease),
    )
  }

  flush(): void {
    this.#batch.send()
  }

  #release(id: string, lease: Lease, schedule: scripts.ScheduleArgs): Promise<void> {
    return lease.release((token) => scripts.release(this.#client, id, { ...schedule, token }))
  }

  /** A record that this release cannot read goes to the back of the line, where it holds up no other. */
  async #unlessUnreadable<Result>(id: string, lease: Lease, read: () => Promise<Result>): Promise<Result> {
    try {
      return await read()
    } catch (error) {
      await this.#release(id, lease, { stampRead: '', stamp: '', due: this.#now(), now: this.#now() })
      throw error
    }
  }

  async #commit(id: string, lease: Lease, stored: StoredMonitor, stamp: Value, outcome: Commit): Promise<boolean> {
    if (outcome.history) await this.#history.write(id, outcome.history)
    const args = {
      ...scheduleArgs({ ...stored, state: outcome.state }, stamp, this.#now()),
      ...(await outcomeArgs(outcome, lagOf(stored, outcome.check), stored.state)),
    }
    return lease.endWith((token) => scripts.commit(this.#client, id, { ...args, token }, eventArgs(outcome)))
  }

  async #claimOf(id: string, lease: Lease, values: Value[], makeRoom?: MakeRoom): Promise<Claim> {
    const [, , stamp, packed] = values
    const stored = storedIn(values) as StoredMonitor
    return {
      ...stored,
      baseline: await baselineIn(packed, makeRoom),
      commit: (outcome) => this.#commit(id, lease, stored, stamp, outcome),
      release: () => this.#release(id, lease, scheduleArgs(stored, stamp, this.#now())),
    }
  }

  #steadyClaimOf(id: string, lease: Lease): SteadyClaim {
    const [, text, stamp, , note] = lease.values as [string, string, string, string, string]
    const steady = JSON.parse(note) as Steady
    const monitor = { ...DEFAULT_SETTINGS, ...steady.settings, id } as Monitor
    const stored = { monitor, state: parseRecord<CheckState>(text) }
    return {
      ...stored,
      steady,
      open: (makeRoom) =>
        this.#unlessUnreadable(id, lease, async () => {
          const values = await this.#client.command<Value[]>('HMGET', monitorKeys(id).record, ...CLAIMED)
          if (!values[0]) return undefined
          return { ...(await this.#claimOf(id, lease, values, makeRoom)), wasEdited: values[2] !== stamp }
        }),
      commit: ({ state, check, history }) => {
        // A finished day is written first, so this commit would join its batch only after the flush.
        if (history)
          return this.#commit(id, lease, stored, stamp, { state, check, history, events: [], deliveries: [] })
        lease.stopRenewal()
        const { due } = scheduleArgs({ monitor, state }, stamp, this.#now())
        const texts = { delta: deltaOf(text, JSON.stringify(state)), check: JSON.stringify(check) }
        const write = { ...texts, id, stamp, due, checkState: check.state, lagMs: lagOf(stored, check) }
        return lease.endWith(async (token) => {
          const answer = await this.#batch.add({ ...write, token })
          if (answer !== 'edited') return answer
          return (await this.#commit(id, lease, stored, stamp, { state, check, events: [], deliveries: [] })) && 'done'
        })
      },
      release: () => this.#release(id, lease, scheduleArgs(stored, stamp, this.#now())),
    }
  }
}
