import { describe, expect, it } from 'vitest'
import { qstashStandIn } from '../servers/qstash.ts'
import { REDIS_SERVER } from '../support/redis.ts'
import { fake, forThisTest } from '../support/servers.ts'
import { logged, skip, startInstance } from './instance.ts'
import { PUBLIC_URL, redisForThisTest, watchScaled } from './scaled.ts'

const LINT = { body: { text: '[]', type: 'tools' }, token: '' }

async function oneShotStatuses(call, endpoint: string) {
  const answers = await Promise.all([
    call('POST', '/v1/validate', { body: { endpoint }, token: '' }),
    call('GET', `/badge?endpoint=${endpoint}`, { token: '' }),
  ])
  return answers.map(({ status }) => status)
}

describe.skipIf(!REDIS_SERVER)('while Redis is away', () => {
  it.each(['refuse', 'drop', 'hang'] as const)('by "%s", only the routes that need it fail', async (fault) => {
    const { redis, call, path, monitor, server } = await watchScaled({ variables: { RATE_LIMIT_PER_MINUTE: '100' } })
    redis.fail(fault)
    const [oneShot, ...answers] = await Promise.all([
      oneShotStatuses(call, server.url),
      call('POST', '/v1/monitors', { body: { endpoint: server.url } }),
      call('PATCH', path, { body: { name: 'Books' } }),
      call('DELETE', path),
      call('POST', `${path}/check`, { token: monitor.token }),
      ...['/v1/monitors', path, `${path}/events`, `/badge/${monitor.id}.svg`, '/metrics', '/v1/export'].map((route) =>
        call('GET', route),
      ),
    ])
    expect(oneShot).toEqual([200, 200])
    expect(answers.map(({ status, headers }) => `${status} ${headers.get('content-type')}`)).toEqual(
      Array(10).fill('503 application/problem+json'),
    )
    expect((await call('GET', '/healthz')).status).toBe(200)
  })

  it('nothing is held against the server, and its change is heard afterwards', async () => {
    const { redis, tick, payTo, story, get } = await watchScaled({
      viaQStash: false,
      settings: { failureThreshold: 1 },
    })
    payTo(1)
    redis.fail('drop')
    for (const _ of [1, 2, 3]) await expect(tick()).rejects.toThrow('Redis did not answer.')
    expect(JSON.parse(logged.at(-1))).toEqual({ event: 'tick-failed', detail: 'Redis did not answer.' })
    redis.fail()
    await tick(0)
    expect([story(), (await get()).status.failures]).toEqual([['pay-to-changed'], 0])
  })

  it('QStash is told to try again', async () => {
    const { redis, qstash, flush, tick, payTo, story } = await watchScaled()
    payTo(1)
    await tick()
    redis.hooks.fault = () => (qstash.answers.length === 0 ? 'refuse' : undefined)
    await flush()
    expect([qstash.answers, story()]).toEqual([[503, 204], ['pay-to-changed']])
  })
})

describe.skipIf(!REDIS_SERVER)('the rate limit', () => {
  async function twoInstances() {
    const redis = await redisForThisTest()
    const instances = [1, 2].map(() => startInstance({ ...redis.variables, RATE_LIMIT_PER_MINUTE: '3' }))
    // The start of a minute, so that the window does not slide during the test.
    skip(60 - ((Date.now() / 1000) % 60))
    async function statuses(...turns: number[]) {
      const answers = []
      for (const turn of turns) answers.push((await instances[turn].call('POST', '/v1/lint', LINT)).status)
      return answers
    }
    return { redis, instances, statuses }
  }

  it('is shared by the instances on one Redis, which learns no address', async () => {
    const { redis, instances, statuses } = await twoInstances()
    expect(await statuses(0, 1, 0, 1)).toEqual([200, 200, 200, 429])
    expect(Number((await instances[1].call('POST', '/v1/lint', LINT)).headers.get('retry-after'))).toBeGreaterThan(0)
    expect(await redis.direct('KEYS', '*')).toEqual([expect.stringMatching(/^lookout:rate:[0-9a-f]{32}:\d+$/)])
  })

  it('holds for each instance while Redis is away, which is asked once', async () => {
    const { redis, statuses } = await twoInstances()
    redis.fail('hang')
    expect(await statuses(0, 0, 0, 0)).toEqual([200, 200, 200, 429])
    expect(redis.commands).toHaveLength(1)
    redis.fail()
    skip(120)
    expect(await statuses(0, 1, 0, 1)).toEqual([200, 200, 200, 429])
  })
})

describe('half-set variables', () => {
  const NAMES = [
    'UPSTASH_REDIS_REST_URL',
    'UPSTASH_REDIS_REST_TOKEN',
    'QSTASH_URL',
    'QSTASH_TOKEN',
    'QSTASH_CURRENT_SIGNING_KEY',
    'QSTASH_NEXT_SIGNING_KEY',
    'PUBLIC_URL',
  ]

  it.each(NAMES)('without %s name it, and stop no one-shot route', async (name) => {
    const { variables } = await forThisTest(qstashStandIn())
    const redis = { UPSTASH_REDIS_REST_URL: variables.QSTASH_URL, UPSTASH_REDIS_REST_TOKEN: 'token' }
    const { call, tick } = startInstance({ ...redis, ...variables, PUBLIC_URL, RATE_LIMIT_PER_MINUTE: '9', [name]: '' })
    const detail = expect.stringContaining(`misconfigured: ${name} is not set`)
    for (const path of ['/healthz', '/v1/monitors']) expect((await call('GET', path)).json).toMatchObject({ detail })
    await expect(tick()).rejects.toMatchObject({ message: detail })
    expect(await oneShotStatuses(call, (await fake()).url)).toEqual([200, 200])
  })

  it('are not what PUBLIC_URL alone is', async () => {
    expect((await startInstance({ PUBLIC_URL }).call('GET', '/healthz')).status).toBe(200)
  })

  it('include a URL of the wrong kind, whose password is not quoted', async () => {
    const variables = { UPSTASH_REDIS_REST_URL: 'rediss://default:hunter2@127.0.0.1', UPSTASH_REDIS_REST_TOKEN: 'a' }
    const { text } = await startInstance(variables).call('GET', '/healthz')
    expect(text).toContain('UPSTASH_REDIS_REST_URL must be an http or https URL')
    expect(text).not.toContain('hunter2')
  })
})
