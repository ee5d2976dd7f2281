import { describe, expect, it } from 'vitest'
import { plain, tool } from '../../servers/fake.ts'
import { fake, forThisTest } from '../../support/servers.ts'
import { startInstance, watch } from '../instance.ts'
import { startReceiver } from '../receiver.ts'

const FORMATS = [
  { format: 'slack' },
  { format: 'discord' },
  { format: 'teams' },
  { format: 'pagerduty', routingKey: 'r'.repeat(32) },
]

async function watchAs(fields: object, variables = {}) {
  const watched = await watch({}, { failureThreshold: 1 }, variables)
  await watched.patch({ webhooks: [{ url: watched.receiver.url, ...fields }] })
  return watched
}

it.each(FORMATS)('a $format message links to the monitor', async (fields) => {
  const { receiver, monitor, payTo, tick, env } = await watchAs(fields)
  payTo(1)
  await tick()
  expect(receiver.requests[0].body).toContain(monitor.statusUrl)
  Object.assign(env, { PUBLIC_URL: 'https://lookout.example.com/' })
  payTo(3)
  await tick()
  expect(receiver.requests[1].body).toContain(`https://lookout.example.com/m/${monitor.id}`)
})

it("a Teams card holds a server's text only where no Markdown is read", async () => {
  const { server, tick, heard } = await watchAs({ format: 'teams' })
  server.config.tools.push(
    ...Array.from({ length: 30 }, (_, at) => tool(`[x](https://evil.example) ${at}`.padEnd(300, '語'))),
  )
  await tick()
  const [message] = heard()
  expect(message).toMatchObject({
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive' }],
  })
  const { type, body } = message.attachments[0].content
  const quoting = body.filter((block) => JSON.stringify(block).includes('evil.example'))
  expect([type, ...new Set(quoting.map((block) => block.inlines[0].type))]).toEqual(['AdaptiveCard', 'TextRun'])
  expect(Buffer.byteLength(JSON.stringify(message))).toBeLessThan(28_000)
})

describe('PagerDuty', () => {
  const [, , , pagerDuty] = FORMATS

  it('has an outage triggered and resolved under one key, and the next under another', async () => {
    const { server, tick, heard } = await watchAs(pagerDuty)
    for (const bend of [() => plain(503), undefined, () => plain(503)]) {
      server.config.bend = bend
      await tick()
    }
    const [down, up, again] = heard()
    expect(down).toMatchObject({
      routing_key: pagerDuty.routingKey,
      event_action: 'trigger',
      payload: { summary: expect.stringContaining('is down'), source: new URL(server.url).host, severity: 'critical' },
    })
    expect(up).toEqual({ routing_key: pagerDuty.routingKey, event_action: 'resolve', dedup_key: down.dedup_key })
    expect([again.event_action, again.dedup_key === down.dedup_key]).toEqual(['trigger', false])
  })

  it('gets no resolve before a trigger that is being retried', async () => {
    const { server, receiver, tick, heard } = await watchAs(pagerDuty)
    Object.assign(receiver.reply, { status: 429, headers: { 'retry-after': '1000' } })
    server.config.bend = () => plain(503)
    await tick()
    receiver.reply.status = 202
    server.config.bend = undefined
    await tick()
    expect(heard()).toEqual([])
    await tick(1000)
    expect(heard().map(({ event_action }) => event_action)).toEqual(['trigger', 'resolve'])
  })

  it('is not asked again after a 400, which shows as failing', async () => {
    const { receiver, payTo, ticks, get } = await watchAs(pagerDuty)
    receiver.reply.status = 400
    payTo(1)
    await ticks(2)
    expect([receiver.requests.length, (await get()).webhooks[0].failing]).toEqual([1, true])
  })
})

it.each([0, 80, 127, 150])('a key in the path reaches no other people, quoted after %i characters', async (offset) => {
  const key = '3f9a1c5e-7b2d-4a6c-8e0f-1b3d5f7a9c2e'
  const [server, receiver] = await Promise.all([fake(), forThisTest(startReceiver())])
  const { create, tick, call } = startInstance({}, { fetch: (url, init) => fetch(url.replace(`/k/${key}`, ''), init) })
  const { id } = await create({
    endpoint: `${server.origin}/k/${key}/mcp`,
    public: true,
    failureThreshold: 1,
    webhooks: FORMATS.map((fields) => ({ url: receiver.url, ...fields })),
  })
  const said = `${'x'.repeat(offset)}${key} is not a key that we know of. ${'y '.repeat(20)}`
  server.config.tools[0].description = `${said}${key} ${'z'.repeat(20)} one`
  await tick()
  server.config.tools[0].description = `${said}${key} ${'z'.repeat(20)} two`
  await tick()
  server.config.bend = () => plain(500, JSON.stringify({ error: said }), { 'content-type': 'application/json' })
  await tick()

  const pages = await Promise.all([`/m/${id}`, `/m/${id}/feed.atom`].map((path) => call('GET', path, { token: '' })))
  const shown = [...pages.map(({ text }) => text), ...receiver.requests.map(({ body }) => body)].join('\n')
  const pieces = Array.from({ length: key.length - 5 }, (_, at) => key.slice(at, at + 6)).filter((one) =>
    one.includes('-'),
  )
  expect(receiver.requests.length).toBeGreaterThanOrEqual(3 * FORMATS.length)
  expect(pieces.filter((piece) => shown.includes(piece))).toEqual([])
  expect(shown).not.toContain(`x${key.slice(0, 3)}`)
  expect(shown).toContain('/k/***/mcp')
  expect((await call('GET', `/v1/monitors/${id}/events`)).text).toContain(key)
})
