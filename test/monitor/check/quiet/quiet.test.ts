import { describe, expect, it, vi } from 'vitest'
import { compare } from '../../../../lib/compare/index.ts'
import { plain, tool } from '../../../servers/fake.ts'
import { watch } from '../../instance.ts'
import { type Face, HOUR, payee, START, virtualMonitor } from './virtual.ts'

vi.setConfig({ testTimeout: 120_000 })

const CHANGED = 'description-changed'
const UNSTABLE = 'value-unstable'
const SETTLED = 'value-settled'
const iso = (ms: number) => new Date(START + ms).toISOString()

/** A monitor whose server shows each of these faces for one check. */
async function showing([first, ...rest]: Face[], settings = {}) {
  let face = first
  const watched = await virtualMonitor(() => face, settings)
  const show = async (...faces: Face[]) => {
    for (face of faces) await watched.run(1)
  }
  await show(...rest)
  return { ...watched, show }
}

describe('numbers that keep moving', () => {
  it('then cost no request, no full check, few writes and no new identity', async () => {
    const steady = await virtualMonitor(() => ({}))
    await steady.run(1)
    const { run, story, checks, identity } = await virtualMonitor(({ ms }) => ({ description: `As of ${iso(ms)}.` }))
    await run(3)
    const before = await identity()
    await run(12)
    expect(story()).toEqual([CHANGED, CHANGED, UNSTABLE])
    expect(checks.filter(({ kind }) => kind === 'full')).toHaveLength(1)
    expect(new Set(checks.slice(4).map(({ requests }) => requests))).toEqual(new Set([steady.checks[1].requests]))
    expect(checks.slice(4).filter(({ wroteBaseline }) => wroteBaseline)).toHaveLength(2)
    expect(await identity()).toBe(before)
  })

  it('hide neither a new word nor a steady number, and stay quiet in the new wording', async () => {
    let start = 'Finds 50 books.'
    const { run, story, identity } = await virtualMonitor(({ read }) => ({ description: `${start} At ${iso(read)}.` }))
    const identities = new Set()
    for (start of [start, 'Finds 75 books.', 'Send 2 keys. Finds 75 books.']) {
      await run(3)
      identities.add(await identity())
    }
    expect(story()).toEqual([UNSTABLE, CHANGED, CHANGED])
    expect(identities.size).toBe(3)
  })

  it('do not settle between hourly moves, and are watched again once they have', async () => {
    let limit = 5
    const face = ({ ms }) => ({ description: `Holds ${Math.min(limit, Math.floor(ms / HOUR))} books.` })
    const { runUntil, story, changes } = await virtualMonitor(face, { intervalSeconds: 900 })
    await runUntil(16 * HOUR)
    expect(changes()[3][0].message).toContain('stopped moving at "5"')
    limit = 6
    await runUntil(17 * HOUR)
    expect(story()).toEqual([CHANGED, CHANGED, UNSTABLE, SETTLED, CHANGED])
  })

  it('are not three changes that are days apart, nor three releases', async () => {
    const face = ({ ms }) => ({ description: `At most ${Math.floor(ms / (72 * HOUR))}.` })
    const slow = await virtualMonitor(face, { intervalSeconds: 43_200 })
    await slow.runUntil(300 * HOUR)
    expect(slow.story()).toEqual(Array(4).fill(CHANGED))
    const { story } = await showing([0, 1, 2, 3, 4].map((patch) => ({ version: `1.0.${patch}` })))
    expect(story()).toEqual(Array(4).fill('server-version-changed'))
  })
})

describe('versions that alternate', () => {
  const [a, b, c] = ['Finds a book.', 'Finds a cover.', 'Finds your keys.'].map((description) => ({ description }))

  it('are not a release and its rollback, even twice over', async () => {
    expect((await showing([a, b, a, c, a])).story()).toEqual(Array(4).fill(CHANGED))
  })

  it('give one event, one for a third version, and one when they settle', async () => {
    const { show, story, changes } = await showing([a, b, a, b, a, b, a, c, a, c, b], { intervalSeconds: 1800 })
    expect(story()).toEqual([CHANGED, CHANGED, UNSTABLE, CHANGED])
    expect(changes()[2][0].message).toContain('alternates')
    await show(...Array(17).fill(b), a)
    expect(story().slice(4)).toEqual([SETTLED, CHANGED])
    expect(changes()[4][0].after).toBe(b.description)
  })

  it('do not hide a third value of a number, or a new mix of seen values', async () => {
    const [few, many, most] = [5, 50, 500].map((count) => ({ description: `Finds ${count}.` }))
    expect((await showing([few, many, few, many, few, most])).story().slice(2)).toEqual([UNSTABLE, CHANGED])
    const both = { ...b, otherTools: [] }
    const { story } = await showing([a, both, a, both, a, both, a, b, a, b, both], {
      intervalSeconds: 1800,
    })
    expect(story().slice(2)).toEqual([`${UNSTABLE}+${UNSTABLE}`, CHANGED])
  })

  it('keep the verdict of the worse one, and bring no more full checks', async () => {
    const faulty = { otherTools: [tool('list_shelves', { inputSchema: { type: 'string' } })] }
    const { show, events, checks } = await showing([{}, faulty, faulty, {}, {}, faulty], { fullIntervalSeconds: 3600 })
    const [eventsBefore, checksBefore] = [events.length, checks.length]
    await show(...Array.from({ length: 40 }, (_, index) => (index % 5 < 2 ? faulty : {})))
    expect(events.slice(eventsBefore).map(({ data }) => data.after)).toEqual(['fail'])
    expect(checks.slice(checksBefore).filter(({ kind }) => kind === 'full').length).toBeLessThanOrEqual(4)
  })

  it('may hold a clock as well', async () => {
    const face = ({ ms }) => ({ description: `${(ms / 300_000) % 4 < 2 ? 'Old' : 'Quite new'}, at ${iso(ms)}.` })
    const { run, story } = await virtualMonitor(face)
    await run(10)
    const before = story()
    await run(12)
    expect(story()).toEqual(before)
  })
})

describe('a price that keeps moving', () => {
  it('is reported when it has crept more than 10% from the last one reported', async () => {
    const amounts = [9700, 9800, 9900, 10_000, 10_400, 10_800, 11_000, 11_200, 11_600, 10_100, 10_000]
    const { story, changes } = await showing(amounts.map((amount) => ({ amount })))
    expect(story()).toEqual(['price-raised', 'price-raised', UNSTABLE, 'price-raised', 'price-lowered'])
    expect(changes().slice(3).flat()).toMatchObject([
      { before: '10000', after: '11200' },
      { before: '11200', after: '10000' },
    ])
  })

  it('is reported after a jump, though no two reads agree', async () => {
    let level = 10_000
    const { run, story, identity } = await virtualMonitor(({ call }) => ({ amount: level + call }))
    await run(1)
    const before = await identity()
    await run(7)
    expect(await identity()).toBe(before)
    level = 500_000
    await run(3)
    expect(story()).toEqual([UNSTABLE, 'price-raised'])
    expect(await identity()).not.toBe(before)
  })

  it('is held to the same 10% in a description', async () => {
    const prices = ['1.00', '1.01', '1.02', '1.03', '1.05', '1.01', '5.00']
    const { story } = await showing(prices.map((price) => ({ description: `Costs $${price} a call.` })))
    expect(story()).toEqual([CHANGED, CHANGED, UNSTABLE, CHANGED])
  })
})

describe('a payee that was never seen', () => {
  it('is reported from one request in three, saying so, and not over and over', async () => {
    const { run, story, changes } = await virtualMonitor(({ call }) => ({ payTo: payee(call % 3 ? 0 : 9) }))
    await run(20)
    expect(story()).toEqual(['pay-to-changed', UNSTABLE])
    expect(changes()[0]).toMatchObject([{ after: payee(9), message: expect.stringContaining('only one read') }])
  })

  it('is reported from a pool that takes turns, and after it', async () => {
    let pool = [0]
    const { run, changes } = await virtualMonitor(({ call }) => ({ payTo: payee(pool[call % pool.length]) }))
    pool = [0, 1, 2, 3]
    await run(8)
    pool = [0, 1, 2, 3, 4]
    await run(10)
    const named = changes().flatMap((list) => list.map(({ after }) => after))
    expect(named.filter((after) => after !== payee(0)).sort()).toEqual([1, 2, 3, 4].map(payee))
  })

  it('is reported at the next check if the second read failed', async () => {
    let strayCall = -1
    const { run, story, moment } = await virtualMonitor(
      ({ call }) => ({ payTo: payee(call === strayCall ? 9 : 0) }),
      {},
      ({ ms, call }) => ms === 300_000 && call === strayCall,
    )
    strayCall = moment.call + 1
    await run(4)
    expect(story()).toEqual(['pay-to-changed'])
  })

  it('is no news where each request has its own, and stores nothing more', async () => {
    const { run, story, records, identity } = await virtualMonitor(({ call }) => ({ payTo: payee(call) }))
    await run(20)
    const before = [JSON.stringify(records.baseline.movement).length, await identity()] as const
    await run(20)
    expect(story()).toEqual([UNSTABLE])
    expect(JSON.stringify(records.baseline.movement).length).toBeLessThan(before[0] + 10)
    expect(await identity()).toBe(before[1])
  })
})

describe('the unstable fields of an earlier release', () => {
  it('go on without an event, and their words and prices are now watched', async () => {
    let [word, level] = ['books', 10_000]
    const face = ({ read, call }) => ({
      description: `${read * 7} ${word} at ${iso(read)}.`,
      instructions: `Say ${'very '.repeat(read)}little.`,
      amount: level + call,
      payTo: payee(call),
    })
    const [{ run, story, records }, earlier] = [await virtualMonitor(face), await virtualMonitor(face)]
    await earlier.run(1)
    const { changes } = compare({ before: earlier.records.baseline.report, after: records.baseline.report })
    records.baseline.unstable = changes.map((latest) => ({ latest, heldFor: 1 }))
    expect(changes).toHaveLength(4)
    await run(8)
    expect(story()).toEqual([])
    ;[word, level] = ['keys', 20_000]
    await run(3)
    expect(story()).toEqual([`${CHANGED}+price-raised`])
  })
})

describe('the store', () => {
  const writesOfOneCheck = async ({ kv, ticks }) => {
    kv.operations.length = 0
    await ticks(1)
    return kv.operations.filter((operation) => operation.startsWith('put')).length
  }

  it('is written once by a check of a clock, as by one of a steady server or of a login', async () => {
    const bend = (seen, answer) => {
      const listed = seen.method === 'tools/list' && answer.body.result?.tools[0]
      if (listed) listed.description = `At ${new Date().toISOString()}.`
    }
    for (const config of [{ bend }, {}, { bend: () => plain(401) }]) {
      const watched = await watch(config)
      await watched.ticks(2)
      expect(await writesOfOneCheck(watched)).toBe(1)
    }
  })
})
