import { describe, expect, it } from 'vitest'
import { plain, tool } from '../../servers/fake.ts'
import { forThisTest } from '../../support/servers.ts'
import { watch } from '../instance.ts'
import { startReceiver } from '../receiver.ts'

describe('a delivery', () => {
  it('is retried after 5 s within the same tick, then for more than a day, under one id', async () => {
    const { receiver, payTo, tick, get, patch } = await watch()
    receiver.reply.status = 500
    payTo(1)
    await tick()
    expect(receiver.requests).toHaveLength(2)
    await patch({ paused: true })
    await tick(1)
    expect(receiver.requests).toHaveLength(2)
    for (let round = 0; round < 20; round++) {
      const [{ nextAttemptAt }] = (await get('/deliveries')).deliveries
      await tick(nextAttemptAt ? (Date.parse(nextAttemptAt) - Date.now()) / 1000 + 1 : 86_400)
    }
    const attempts = (await get('/deliveries')).deliveries.toReversed()
    expect(attempts.map(({ status }) => status)).toEqual([...Array(17).fill('retrying'), 'failed'])
    const jitters = attempts.slice(0, -1).map(({ at, nextAttemptAt }, index) => {
      return (Date.parse(nextAttemptAt) - Date.parse(at)) / Math.min(5000 * 2 ** index, 4 * 3_600_000)
    })
    expect(jitters.filter((jitter) => jitter < 1 || jitter > 1.2)).toEqual([])
    expect(new Set(jitters).size).toBeGreaterThan(10)
    expect(Date.parse(attempts[17].at) - Date.parse(attempts[0].at)).toBeGreaterThan(86_400_000)
    expect(new Set(receiver.requests.map(({ headers }) => headers['webhook-id']))).toEqual(
      new Set([attempts[0].eventId]),
    )
    expect(receiver.requests).toHaveLength(18)
  })

  it('follows no redirect', async () => {
    const { receiver, payTo, tick, get } = await watch()
    const elsewhere = await forThisTest(startReceiver())
    Object.assign(receiver.reply, { status: 307, headers: { location: elsewhere.url } })
    payTo(1)
    await tick()
    expect(elsewhere.requests).toEqual([])
    expect((await get('/deliveries')).deliveries[0]).toMatchObject({ status: 'retrying', httpStatus: 307 })
  })

  it('ends when its monitor is deleted', async () => {
    const { receiver, payTo, tick, call, path, kv, monitor } = await watch()
    receiver.reply.status = 500
    payTo(1)
    await tick()
    await call('DELETE', path)
    await tick()
    expect(receiver.requests).toHaveLength(2)
    expect([...kv.entries.keys()]).toEqual([`deleted:${monitor.id}`])
  })

  it('is signed with the secrets of the time of each attempt', async () => {
    const { receiver, monitor, payTo, tick, call, path, heard } = await watch()
    receiver.reply.status = 500
    payTo(1)
    await tick()
    const { secret } = (await call('POST', `${path}/webhooks/${monitor.webhooks[0].id}/rotate`)).json
    receiver.reply.status = 200
    await tick()
    expect(receiver.verified(secret)).toHaveLength(1)
    expect(heard()).toHaveLength(1)
  })
})

it('minImpact filters changes only', async () => {
  const { server, receiver, patch, payTo, ticks, story, get } = await watch({}, { failureThreshold: 1 })
  await patch({ webhooks: [{ url: receiver.url, minImpact: 'risky' }] })
  server.config.tools.push(tool('get_author'))
  await ticks(1)
  payTo(1)
  await ticks(1)
  server.config.bend = () => plain(503)
  await ticks(1)
  expect(story()).toEqual(['pay-to-changed', 'server.down'])
  expect((await get('/events')).events).toHaveLength(3)
})

it('a test event is signed and logged, but is not in the history', async () => {
  const { monitor, call, path, story, get } = await watch()
  const sent = await call('POST', `${path}/webhooks/${monitor.webhooks[0].id}/test`)
  expect(sent.json).toMatchObject({ status: 'delivered', httpStatus: 204 })
  expect(story()).toEqual(['webhook.test'])
  expect((await get('/deliveries')).deliveries).toEqual([sent.json])
  expect((await get('/events')).events).toEqual([])
  expect((await call('POST', `${path}/webhooks/wh_0/test`)).status).toBe(404)
})

describe("in a chat message, a server's text", () => {
  const hostile = '<!channel> <@U123> @everyone ``` [x](https://evil.example)'

  async function messageIn(format: string) {
    const { server, receiver, patch, ticks, heard } = await watch()
    await patch({ webhooks: [{ url: receiver.url, format }] })
    server.config.tools.push(...Array.from({ length: 30 }, (_, index) => tool(`${hostile} ${index}`.padEnd(300, 'x'))))
    await ticks(1)
    return heard()[0]
  }

  it('mentions nobody on Slack', async () => {
    const message = await messageIn('slack')
    expect(message.text).toContain('&lt;!channel&gt;')
    expect(message.text).not.toMatch(/[<>]|@everyone/)
    expect(message.mrkdwn).toBe(false)
  })

  it('mentions nobody on Discord, stays in its code block, and fits', async () => {
    const message = await messageIn('discord')
    expect(message.allowed_mentions).toEqual({ parse: [] })
    expect(message.content).toContain('everyone')
    expect(message.content).not.toMatch(/@everyone|<@U/)
    expect(message.content.match(/```/g)).toHaveLength(2)
    expect(message.content.length).toBeLessThanOrEqual(2000)
  })
})
