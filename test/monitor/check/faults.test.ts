import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { REDIS_SERVER } from '../../support/redis.ts'
import { address } from '../instance.ts'
import { watchScaled } from '../scaled.ts'

const FAULTS = {
  store: ['refuse', 'drop', 'lose-answer'],
  batch: ['refuse', 'drop', 'lose-answer'],
  message: ['reject', 'lose', 'repeat'],
  callback: ['drop'],
  delivery: ['refuse', 'lose-answer'],
}

/** Plants one change for each call of `round`, and asks `choose` what becomes of each step that follows from it. */
async function rig(viaQStash: boolean) {
  const scaled = await watchScaled({ viaQStash })
  const { redis, qstash, receiver, tick, flush, payTo, heard, get } = scaled
  const planted: string[] = []
  const struck = new Set<string>()
  let choose: ((kinds: string[]) => string | undefined) | undefined
  const step = (place: keyof typeof FAULTS) => () => {
    const fault = choose?.(FAULTS[place])
    if (fault) struck.add(`${place} ${fault}`)
    return fault
  }
  redis.hooks.fault = step('store')
  Object.assign(qstash.hooks, { batch: step('batch'), message: step('message'), attempt: step('callback') })
  receiver.hooks.fault = step('delivery')
  const cycle = () =>
    tick()
      .catch((error) => expect(error.name).toBe('StoreError'))
      .then(flush)

  async function round(chooser: typeof choose, faultyCycles = 1) {
    planted.push(address(1000 + planted.length))
    payTo(999 + planted.length)
    choose = chooser
    for (let done = 0; done < faultyCycles; done++) await cycle()
    choose = undefined
    // The second is the full check that follows a change, so that the next round starts as this one did.
    for (const _ of [1, 2]) await cycle()
  }

  async function expectEachHeardUnderOneId() {
    const distinct = [...new Map(heard().map((event) => [event.id, event])).values()]
    expect(distinct.map(({ type, data }) => data.changes?.[0].after ?? type)).toEqual(planted)
    expect((await get('/events')).events.map(({ id }) => id).reverse()).toEqual(distinct.map(({ id }) => id))
    expect(new Set((await get('/history')).checks.map(({ state }) => state))).toEqual(new Set(['up']))
    expect(await redis.direct('ZCARD', 'lookout:due-deliveries')).toBe(0)
  }
  return { round, struck, expectEachHeardUnderOneId }
}

describe.skipIf(!REDIS_SERVER).each([
  ['through QStash', true, ['store', 'batch', 'message', 'callback', 'delivery']],
  ['in process', false, ['store', 'delivery']],
])('on Redis and %s, every change is heard under one id', (_, viaQStash, places) => {
  it('when each step of a check fails in turn, in each way', async () => {
    const { round, struck, expectEachHeardUnderOneId } = await rig(viaQStash)
    // Until Redis has the scripts, a check has more steps.
    await round(undefined)
    for (let failAt = 0, reached = true; reached; failAt++) {
      for (let way = 0; way < 3; way++) {
        let steps = 0
        await round((kinds) => (steps++ === failAt ? kinds[way] : undefined))
        reached = steps > failAt
      }
    }
    expect(struck).toEqual(new Set(places.flatMap((place) => FAULTS[place].map((fault) => `${place} ${fault}`))))
    await expectEachHeardUnderOneId()
  }, 240_000)

  it('when steps fail at random', async () => {
    const { round, struck, expectEachHeardUnderOneId } = await rig(viaQStash)
    const dice = fc.sample(fc.noBias(fc.nat(11)), { seed: 5, numRuns: 5000 }).values()
    for (let change = 0; change < 20; change++) await round((kinds) => kinds[dice.next().value], 3)
    expect(struck.size).toBeGreaterThanOrEqual(4)
    await expectEachHeardUnderOneId()
  }, 240_000)
})
