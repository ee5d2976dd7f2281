import { Webhook } from 'standardwebhooks'
import { describe, expect, it } from 'vitest'
import { readMonitorsFile } from '../../../lib/monitor/sync/file.ts'
import { paymentRequired, tool } from '../../servers/fake.ts'
import { REDIS_SERVER } from '../../support/redis.ts'
import { forThisTest } from '../../support/servers.ts'
import { startInstance, watch } from '../instance.ts'
import { startReceiver } from '../receiver.ts'
import { redisForThisTest } from '../scaled.ts'

describe.each(REDIS_SERVER ? ['KV', 'Redis'] : ['KV'])('on %s, a webhook', (store) => {
  async function watchWith(fields = {}) {
    const watched = await watch({}, {}, store === 'KV' ? {} : (await redisForThisTest()).variables)
    const { monitor, receiver, patch, call, path, get } = watched
    const edited = await patch({ webhooks: [{ url: receiver.url, ...fields }] })
    expect(edited.status, edited.text).toBe(200)
    const [{ id }] = monitor.webhooks
    return {
      ...watched,
      id,
      shown: async () => (await get()).webhooks[0],
      act: async (verb: string) => (await call('POST', `${path}/webhooks/${id}/${verb}`)).json,
    }
  }

  it('that answers 410 is sent nothing more, until a test succeeds', async () => {
    const { receiver, payTo, ticks, shown, act, get, call, story } = await watchWith()
    receiver.reply.status = 410
    for (const digit of [1, 3]) {
      payTo(digit)
      await ticks(2)
    }
    expect(receiver.requests).toHaveLength(1)
    expect(await shown()).toMatchObject({ disabled: true, problem: expect.stringContaining('answered 410') })
    expect((await call('GET', '/v1/monitors')).json.monitors[0].webhooks[0].disabled).toBe(true)
    expect((await get('/deliveries')).deliveries).toMatchObject([
      { status: 'failed', httpStatus: null, error: expect.stringContaining('disabled') },
      { status: 'failed', httpStatus: 410 },
    ])
    receiver.reply.status = 500
    await act('test')
    expect((await shown()).disabled).toBe(true)
    receiver.reply.status = 204
    await act('test')
    expect(await shown()).not.toHaveProperty('disabled')
    payTo(4)
    await ticks(1)
    expect(story()).toEqual(['webhook.test', 'pay-to-changed'])
  })

  it.each([
    ['slack', true],
    ['discord', true],
    ['json', undefined],
    ['teams', undefined],
  ])('of the format %s that answers 404 has disabled: %s', async (format, disabled) => {
    const { receiver, payTo, tick, shown } = await watchWith({ format })
    receiver.reply.status = 404
    payTo(1)
    await tick()
    expect([(await shown()).disabled, receiver.requests.length]).toEqual([disabled, disabled ? 1 : 2])
  })

  it('stays disabled through other edits and an export, until it is edited itself', async () => {
    const { receiver, payTo, tick, get, patch, call, path, id } = await watchWith()
    const other = await forThisTest(startReceiver())
    const [, second] = (await patch({ webhooks: [{ id }, { url: other.url }] })).json.webhooks
    receiver.reply.status = other.reply.status = 410
    payTo(1)
    await tick()
    const disabledIn = ({ webhooks }) => webhooks.map(({ disabled }) => disabled)
    expect(disabledIn((await patch({ name: 'Books', webhooks: [{ id }, { id: second.id }] })).json)).toEqual([
      true,
      true,
    ])

    const page = (await call('GET', '/v1/export')).json
    for (const variables of [{}, ...(REDIS_SERVER ? [(await redisForThisTest()).variables] : [])]) {
      const next = startInstance(variables)
      expect((await next.call('POST', '/v1/import', { body: page })).status).toBe(200)
      expect((await next.call('GET', path)).json.webhooks).toEqual((await get()).webhooks)
    }

    await patch({ webhooks: [{ id, minImpact: 'risky' }, { id: second.id }] })
    expect(disabledIn(await get())).toEqual([undefined, true])
    await patch({ webhooks: [{ id }, { url: other.url }] })
    expect(disabledIn(await get())).toEqual([undefined, undefined])
  })

  it('is failing from a delivery that fails for good to the next that succeeds', async () => {
    const { receiver, payTo, tick, shown, patch } = await watchWith()
    receiver.reply.status = 500
    payTo(1)
    await tick()
    await patch({ paused: true })
    expect(await shown()).not.toHaveProperty('failing')
    for (let round = 0; round < 16; round++) await tick(5 * 3600)
    expect(await shown()).toMatchObject({ failing: true, problem: expect.stringContaining('answered 500') })
    receiver.reply.status = 204
    payTo(3)
    await patch({ paused: false })
    await tick()
    expect(await shown()).not.toHaveProperty('failing')
  })

  it('is signed with both secrets for a day after a rotation, and keeps its headers', async () => {
    const { receiver, monitor, act, tick } = await watchWith({ headers: { 'X-Team': 'books' } })
    const { secret } = await act('rotate')
    const acceptedWith = async () => {
      await act('test')
      const { body, headers } = receiver.requests.at(-1)
      expect(headers['x-team']).toBe('books')
      return [secret, monitor.webhooks[0].secret].map((one) => {
        try {
          return Boolean(new Webhook(one).verify(body, headers))
        } catch {
          return false
        }
      })
    }
    await tick(86_000)
    expect(await acceptedWith()).toEqual([true, true])
    await tick(500)
    expect(await acceptedWith()).toEqual([true, false])
  })

  it('is sent the kinds that it names, whatever minImpact says', async () => {
    const { server, ticks, story, shown } = await watchWith({
      minImpact: 'breaking',
      kinds: ['payments', 'title-changed'],
    })
    expect((await shown()).kinds).toEqual(['payments', 'title-changed'])
    server.config.tools.push(tool('get_author'))
    await ticks(1)
    server.config.paymentRequests.find_book = paymentRequired({ amount: '1' })
    await ticks(1)
    expect(story()).toEqual(['price-lowered'])
  })

  it('keeps its headers and its routing key as secrets', async () => {
    const fields = {
      format: 'pagerduty',
      routingKey: 'routing-key-1',
      headers: { Authorization: 'Bearer header-secret' },
    }
    const { receiver, shown, patch, act, call, id } = await watchWith(fields)
    const view = await shown()
    expect(view).toMatchObject({ routingKey: '***', headers: { authorization: '***' } })
    expect((await call('GET', '/v1/export')).text).not.toMatch(/routing-key-1|header-secret/)
    for (const same of [view, { id }, { url: receiver.url, ...fields }]) {
      expect((await patch({ webhooks: [same] })).json.changed).toEqual([])
    }
    expect((await patch({ webhooks: [{ id, routingKey: 'routing-key-2' }] })).json.changed).toEqual(['webhooks'])
    await act('test')
    expect(receiver.requests[0].headers.authorization).toBe('Bearer header-secret')
    expect(JSON.parse(receiver.requests[0].body).routing_key).toBe('routing-key-2')
    const reset = (await patch({ webhooks: [{ url: receiver.url }] })).json.webhooks
    expect(reset).toEqual([{ id, url: view.url, format: 'json', minImpact: 'safe' }])
  })
})

it.each([
  [{ format: 'pagerduty' }, 'routingKey'],
  [{ routingKey: 'key' }, 'routingKey'],
  [{ kinds: ['price-rised'] }, 'kinds'],
  [{ headers: { 'Webhook-Signature': 'mine' } }, 'headers'],
  [{ headers: { 'x-team': 'a\nb' } }, 'headers'],
])('the API and a sync file refuse a webhook with %j', async (fields, field) => {
  const { patch, receiver, server } = await watch()
  const webhooks = [{ url: receiver.url, ...fields }]
  const { status, json } = await patch({ webhooks })
  expect([status, json.findings[0].location]).toEqual([400, expect.stringContaining(`webhooks[0].${field}`)])
  const file = JSON.stringify([{ key: 'books', endpoint: server.url, webhooks }])
  expect(() => readMonitorsFile(file, 'monitors.json', {})).toThrow(`webhooks[0].${field}`)
})
