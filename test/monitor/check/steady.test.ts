import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { differenceOfReports } from '../../../lib/compare/compare.ts'
import { inspectServer } from '../../../lib/engine/inspect-server.ts'
import { digestOfRead } from '../../../lib/monitor/check/steady.ts'
import { RedisClient } from '../../../lib/monitor/stores/redis/client.ts'
import { deltaOf, PATCHED } from '../../../lib/monitor/stores/redis/delta.ts'
import { RedisStore } from '../../../lib/monitor/stores/redis/store.ts'
import { paymentRequired, plain, tool } from '../../servers/fake.ts'
import { spoilings } from '../../support/mutations.ts'
import { REDIS_SERVER } from '../../support/redis.ts'
import { fake } from '../../support/servers.ts'
import { address, isCall, logged } from '../instance.ts'
import { redisForThisTest, watchScaled } from '../scaled.ts'

/** A monitor on Redis whose last check left its baseline unread. */
async function steady(settings = {}) {
  const watched = await watchScaled({ viaQStash: false, settings })
  const { redis, tick, monitor } = watched
  const record = `lookout:monitor:${monitor.id}`
  const recent = async () => String((await redis.direct('HGET', record, 'recent')) ?? '').split('\n').length - 1
  for (const _ of [1, 2]) await tick()
  expect(await recent()).toBe(1)
  return { ...watched, record, recent }
}

/** Runs `action` once, while the next check waits for its first answer from the server. */
function during(action: () => Promise<unknown>) {
  let done: Promise<unknown>
  return {
    fetch: async (url: string, init: RequestInit) => {
      done ??= action()
      await done
      return fetch(url, init)
    },
  }
}

describe.skipIf(!REDIS_SERVER)('a routine check that finds nothing', () => {
  it.each([
    ['through QStash', true],
    ['in process', false],
  ])(
    'moves at most 2 kB and runs at most 6 commands, %s',
    async (_, viaQStash) => {
      const { redis, create, tick, flush, receiver, server } = await watchScaled({ viaQStash })
      server.config.tools.push(...Array.from({ length: 18 }, (_, index) => tool(`find_${index}`)))
      for (let count = 1; count < 12; count++) await create({ endpoint: server.url, webhooks: [{ url: receiver.url }] })
      for (const _ of [1, 2, 3]) await tick().then(flush)
      logged.length = 0
      const [commands, bytes] = [await redis.commandsRun(), redis.traffic.bytes]
      for (const _ of [1, 2]) await tick().then(flush)
      expect(logged.map((line) => JSON.parse(line))).toMatchObject(Array(24).fill({ kind: 'routine', events: 0 }))
      // An idle tick runs 4 commands, whatever the fleet.
      const cost = {
        commands: ((await redis.commandsRun()) - commands - 2 * 4) / 24,
        bytes: (redis.traffic.bytes - bytes) / 24,
      }
      expect(cost.commands).toBeLessThanOrEqual(6)
      expect(cost.bytes).toBeLessThanOrEqual(2000)
    },
    120_000,
  )

  it('is in the history, the metrics and an export like any other, in order', async () => {
    const { ticks, get, call, check, recent } = await steady()
    await ticks(21)
    expect(await recent()).toBe(2)
    const { checks } = await get('/history')
    expect(checks).toHaveLength(24)
    expect(checks.map(({ at }) => at)).toEqual(
      checks
        .map(({ at }) => at)
        .sort()
        .reverse(),
    )
    expect({ ...checks[0], at: '', latencyMs: 0 }).toEqual({ ...checks[22], at: '', latencyMs: 0 })
    expect((await call('GET', '/metrics')).text).toContain('checks_total{state="up"} 24')
    expect((await call('GET', '/v1/export')).text).toContain(checks[0].at)
    await check()
    expect((await get('/history')).checks.slice(1)).toEqual(checks)
  }, 120_000)
})

describe.skipIf(!REDIS_SERVER)('a steady monitor', () => {
  it('reports a change, and then is steady again', async () => {
    const { payTo, ticks, story, recent } = await steady()
    payTo(1)
    await ticks(1)
    expect(story()).toEqual(['pay-to-changed'])
    await ticks(3)
    expect([story(), await recent()]).toEqual([['pay-to-changed'], 1])
  })

  it('reports a payee that only its first read showed', async () => {
    const { server, payTo, tick, story } = await steady()
    payTo(1)
    let calls = 0
    server.config.bend = (seen) => {
      if (isCall(seen) && ++calls === 2) server.config.paymentRequests.find_book = paymentRequired()
    }
    await tick()
    expect(story()).toEqual(['pay-to-changed'])
  })

  it('reports an outage and its end', async () => {
    const { server, ticks, story } = await steady({ failureThreshold: 2 })
    server.config.bend = () => plain(503)
    await ticks(2)
    server.config.bend = undefined
    await ticks(1)
    expect(story()).toEqual(['server.down', 'server.recovered'])
  })

  it('gets its daily full check', async () => {
    const { tick, get } = await steady()
    await tick(86_400)
    expect((await get('/history')).checks[0].kind).toBe('full')
  })

  it('reads its baseline under a release with other rules', async () => {
    const { redis, record, tick, recent } = await steady()
    const note = String(await redis.direct('HGET', record, 'steady'))
    await redis.direct('HSET', record, 'steady', note.replace(/"rules":"\w+"/, '"rules":"other"'))
    redis.commands.length = 0
    await tick()
    expect(redis.commands.filter((command) => command.includes('baseline'))).toHaveLength(1)
    expect([await recent(), await redis.direct('HGET', record, 'steady')]).toEqual([
      0,
      expect.not.stringContaining('other'),
    ])
  })

  it('lets a number go quiet, and later settle', async () => {
    const { server, tick, ticks, story, recent } = await steady()
    for (const count of [1, 2, 3, 4, 5, 6]) {
      server.config.tools[0].description = `Finds one of ${100 + count} books.`
      await tick()
    }
    await tick(3600)
    await ticks(3)
    expect([story().at(-1), await recent()]).toEqual(['value-unstable', 0])
    await tick(13 * 3600)
    expect(story().at(-1)).toBe('value-settled')
  }, 60_000)

  it('keeps an edit that was made during its check', async () => {
    const { tick, patch, get, redis } = await steady()
    await tick(
      300,
      during(() => patch({ paused: true })),
    )
    await tick()
    expect((await get('/history')).checks).toHaveLength(4)
    expect(await redis.direct('ZCARD', 'lookout:due-checks')).toBe(0)
  })

  it('does not take a read of its old endpoint for one of its new', async () => {
    const { redis, monitor, tick, payTo, story, get } = await steady()
    const store = new RedisStore(new RedisClient(redis.settings))
    const other = await fake({ tools: [tool('find_map')] })
    const moved = { ...(await store.load(monitor.id)).monitor, endpoint: other.url, targetVersion: 2 }
    payTo(1)
    await tick(
      300,
      during(() => store.update(moved)),
    )
    await tick()
    expect([story(), (await get()).status.tools]).toEqual([[], 1])
  })

  it('stays deleted if that happens during its check', async () => {
    const { tick, call, path, redis } = await steady()
    await tick(
      300,
      during(() => call('DELETE', path)),
    )
    expect(await redis.direct('KEYS', '*')).toEqual(['lookout:counters'])
  })

  it('loses nothing when its commit is refused', async () => {
    const { redis, tick, get } = await steady()
    redis.hooks.fault = (command) => (command.some((part) => part.includes('"kind":"routine"')) ? 'refuse' : undefined)
    await tick()
    redis.fail()
    await tick(0)
    expect((await get('/history')).checks).toHaveLength(4)
  })
})

describe('the digest of a read', () => {
  const read = async ({ url }) => (await inspectServer({ endpoint: url, allowPrivate: true, tokens: false })).report

  it('moves with every difference that a comparison finds', async () => {
    const report = await read(await fake({ paymentRequests: { find_book: paymentRequired() } }))
    const digest = await digestOfRead(report)
    const changed = spoilings(report).filter(({ path, value }) => {
      // Our own code gives a report its outer shape, and the summaries of its offers.
      if (
        path.length < 3 ||
        path[0] !== 'entries' ||
        (path[1] === 'x402' && !(path[4] === 'options' && path.length > 6))
      )
        return false
      return (path.length > 3 || path[1] === 'capabilities') && differenceOfReports(report, value).changes.length > 0
    })
    expect(changed.length).toBeGreaterThan(40)
    for (const { label, value } of changed) expect(await digestOfRead(value), label).not.toBe(digest)
  })

  it('moves when a fee payer comes or goes, but not when it is another one', async () => {
    const server = await fake()
    const digestWith = async (feePayer?: string) => {
      server.config.paymentRequests = {
        find_book: paymentRequired({ extra: { name: 'USD Coin', version: '2', feePayer } }),
      }
      return digestOfRead(await read(server))
    }
    const digest = await digestWith(address(1))
    expect(await digestWith(address(3))).toBe(digest)
    expect(await digestWith()).not.toBe(digest)
  })

  it('holds through another order and a new nonce', async () => {
    const offer = (nonce: string) => ({
      find_book: paymentRequired({ extra: { name: 'USD Coin', version: '2', nonce } }),
    })
    const server = await fake({ tools: [tool('find_book'), tool('find_map')], paymentRequests: offer('a') })
    const before = await digestOfRead(await read(server))
    server.config.tools.reverse()
    server.config.paymentRequests = offer('b')
    expect(await digestOfRead(await read(server))).toBe(before)
  })
})

it.skipIf(!REDIS_SERVER)('a delta gives Redis the very text that it was made for', async () => {
  const redis = await redisForThisTest()
  const text = fc
    .array(fc.constantFrom(',', ',', '=', '0-1', 'a', '"b":1', 'é', '%'), { maxLength: 30 })
    .map((parts) => parts.join(''))
  for (const [before, after] of fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 300 })) {
    expect(
      await redis.direct('EVAL', `${PATCHED} return patched(ARGV[1], ARGV[2])`, 0, before, deltaOf(before, after)),
    ).toBe(after)
  }
})
