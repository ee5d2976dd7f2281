import { describe, expect, it } from 'vitest'
import { skip, startInstance, watch } from '../monitor/instance.ts'
import { plain } from '../servers/fake.ts'
import { fake } from '../support/servers.ts'

describe("a monitor's badge", () => {
  it('needs no token, reads stored state only, and follows the monitor', async () => {
    const { call, monitor, server, ticks, patch } = await watch({}, { name: '<script>' })
    const badge = async () => (await call('GET', `/badge/${monitor.id}.json`, { token: '' })).json
    server.log.length = 0
    expect(await badge()).toEqual({ schemaVersion: 1, label: 'mcp', message: 'up · pass', color: 'brightgreen' })
    const svg = await call('GET', `/badge/${monitor.id}.svg`, { token: '' })
    expect([svg.headers.get('content-type'), svg.text]).toEqual(['image/svg+xml', expect.stringContaining('up · pass')])
    expect(svg.text).not.toMatch(/script|127\.0\.0\.1/)
    expect(server.log).toEqual([])

    await patch({ public: true })
    expect((await badge()).message).toBe('up · pass · 2 tools')
    skip(1000)
    expect(await badge()).toMatchObject({ message: 'stale (was up · pass · 2 tools)', color: 'lightgrey' })
    server.config.bend = () => plain(503)
    await ticks(1)
    expect((await badge()).message).toBe('unknown · retrying')
    await ticks(1)
    expect(await badge()).toMatchObject({ message: 'down', color: 'red' })
    await patch({ paused: true })
    expect((await badge()).message).toBe('paused')
  })

  it.each(['/badge/nothing.svg', `/badge/mon_${'0'.repeat(24)}.json`, `/badge/${'x'.repeat(600)}.svg`])(
    'is 404 for a monitor that does not exist (%#)',
    async (path) => expect((await startInstance().call('GET', path)).status).toBe(404),
  )
})

describe('the badge of an endpoint', () => {
  const handshakes = (server) => server.log.filter(({ method }) => method === 'initialize').length

  it('calls no tool, and checks once for many viewers, who are not rate limited', async () => {
    const server = await fake()
    const { call, kv } = startInstance({ RATE_LIMIT_PER_MINUTE: '3' })
    const path = `/badge?endpoint=${encodeURIComponent(`${server.url}?key=query-secret`)}`
    const answers = await Promise.all(Array.from({ length: 20 }, () => call('GET', path, { token: '' })))
    expect(answers.filter(({ text }) => text.includes('up · pass · 2 tools'))).toHaveLength(20)
    expect(answers[0].headers.get('cache-control')).toBe('public, max-age=300')
    expect(server.log.map(({ method }) => method)).not.toContain('tools/call')
    expect(JSON.stringify([...kv.entries])).not.toContain('query-secret')

    const elsewhere = startInstance({ LOOKOUT_KV: kv })
    expect((await elsewhere.call('GET', `${path}&format=json`)).json.color).toBe('brightgreen')
    expect(handshakes(server)).toBe(1)
    skip(301)
    await call('GET', path)
    expect(handshakes(server)).toBe(2)
  })

  it('cannot flood a server through ever new queries', async () => {
    const server = await fake()
    const { call } = startInstance({ RATE_LIMIT_PER_MINUTE: '3' })
    for (let count = 0; count < 6; count++) await call('GET', `/badge?endpoint=${server.url}?n=${count}`)
    expect(handshakes(server)).toBe(3)
  })

  it('follows API_TOKEN, even when it is cached, and the address guard', async () => {
    const path = `/badge?endpoint=${(await fake()).url}`
    const { call } = startInstance({ API_TOKEN: 'api-token' })
    expect((await call('GET', path, { token: 'api-token' })).headers.get('cache-control')).toMatch(/^private/)
    expect((await call('GET', path, { token: '' })).status).toBe(401)
    expect((await startInstance({ ALLOW_PRIVATE_TARGETS: 'false' }).call('GET', path)).status).toBe(400)
  })
})
