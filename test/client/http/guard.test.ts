import { describe, expect, it } from 'vitest'
import { leadsToPrivate } from '../../../lib/client/http/guard.ts'
import { checkCompliance, validate } from '../../../lib/index.ts'
import { paymentRequired, plain, tool } from '../../servers/fake.ts'
import { codesOf, fake } from '../../support/servers.ts'

// Nothing here leaves the process: each test injects a fetch, which at most forwards to its own loopback server.

const PUBLIC = 'https://mcp.example.com'
const PRIVATE_HOSTS = [
  ...[
    '127.0.0.1',
    '127.1',
    '2130706433',
    '0x7f000001',
    '0177.0.0.1',
    '0',
    '①②⑦.0.0.1',
    '%31%32%37.0.0.1',
    '127.0.0.1.',
  ],
  ...[
    '[::1]',
    '[::]',
    '[::ffff:127.0.0.1]',
    '[::7f00:1]',
    '[64:ff9b::7f00:1]',
    '[2002:7f00:1::]',
    '[fe80::1]',
    '[fd00::1]',
    '[fec0::1]',
  ],
  ...[
    '10.0.0.1',
    '172.16.0.1',
    '192.168.0.1',
    '169.254.169.254',
    '100.64.0.1',
    '198.18.0.1',
    '224.0.0.1',
    '255.255.255.255',
  ],
  ...['localhost', 'LOCALHOST.', 'a.localhost', 'printer.local', 'db.internal', 'intranet', 'rebound.example.net'],
]
const PUBLIC_HOSTS = [
  'example.com',
  'localhost.example.com',
  '172.32.0.1',
  '203.0.113.5',
  '[2606:4700::1111]',
  '[64:ff9b::ac20:1]',
  '127.example.com',
]

const resolve = async (name: string) => (name === 'rebound.example.net' ? ['203.0.113.5', '10.0.0.1'] : ['203.0.113.5'])

function recording(answer: (url: URL, init: RequestInit) => Response | Promise<Response>) {
  const sent: { url: URL; text: string }[] = []
  const fetch = async (url, init) => {
    sent.push({ url: new URL(url), text: JSON.stringify([url, init.headers, init.body]) })
    return answer(new URL(url), init)
  }
  return { sent, fetch, origins: () => [...new Set(sent.map(({ url }) => url.origin))] }
}

const status = (code: number, headers = {}, body = null) => new Response(body, { status: code, headers })

describe('the address guard', () => {
  it.each(PUBLIC_HOSTS)('lets %s through', async (host) => {
    expect(await leadsToPrivate(new URL(`https://${host}/`), resolve)).toBe(false)
  })

  it.each(PRIVATE_HOSTS)('refuses %s as the endpoint', async (host) => {
    const { fetch, sent } = recording(() => status(404))
    for (const check of [validate, checkCompliance]) {
      expect(
        codesOf(
          await check({ endpoint: `http://${host}/mcp`, allowPrivate: false, fetch, resolve }).catch((error) => error),
        ),
      ).toEqual(['VAL-209'])
    }
    expect(sent).toEqual([])
  })

  const LURES = {
    'a redirect': (to) => () => status(307, { location: to }),
    'resource metadata':
      (to) =>
      ({ pathname }) =>
        pathname === '/mcp' ? status(401, { 'www-authenticate': `Bearer resource_metadata="${to}"` }) : status(404),
    'redirected metadata':
      (to) =>
      ({ pathname }) =>
        pathname === '/mcp' ? status(401) : status(302, { location: to }),
    'an authorization server':
      (to) =>
      ({ pathname }) =>
        pathname === '/mcp' ? status(401) : Response.json({ resource: `${PUBLIC}/mcp`, authorization_servers: [to] }),
    'an endpoint event':
      (to) =>
      (_, { method }) =>
        method === 'GET'
          ? status(200, { 'content-type': 'text/event-stream' }, `event: endpoint\ndata: ${to}\n\n`)
          : status(405),
  }

  it.each(Object.entries(LURES))('never follows %s from a public endpoint to a private one', async (_lure, lure) => {
    for (const host of PRIVATE_HOSTS) {
      const { fetch, origins } = recording(lure(new URL(`https://${host}/x`).href))
      const { state } = await validate({ endpoint: `${PUBLIC}/mcp`, allowPrivate: true, fetch, resolve })
      expect(origins(), host).toEqual([PUBLIC])
      expect(state).not.toBe('up')
    }
  })

  it('lets a private endpoint lead to another, but not by way of a public one', async () => {
    const hops = { 'a.internal': 'b.internal', 'b.internal': 'mcp.example.com', 'mcp.example.com': 'c.internal' }
    const { fetch, origins } = recording(({ hostname }) => status(307, { location: `https://${hops[hostname]}/` }))
    await validate({ endpoint: 'https://a.internal/mcp', fetch, resolve })
    expect(origins()).toEqual(['https://a.internal', 'https://b.internal', PUBLIC])
  })
})

describe('credentials', () => {
  const SECRETS = [
    'header-secret-1',
    "query/secret'2",
    'pass-secret-3',
    'cookie-secret-4',
    Buffer.from('me:pass-secret-3').toString('base64'),
  ]
  const endpoint = `https://me:pass-secret-3@mcp.example.com/mcp?v=1&key=${encodeURIComponent(SECRETS[1])}`
  const headers = { 'X-Custom': 'Token header-secret-1', Cookie: 'a=b; sid=cookie-secret-4' }
  const leaks = (text: string) => [...SECRETS, 'secret%272', 'header-sec'].filter((secret) => text.includes(secret))

  it('reach the origin, and stay behind on a redirect that copies the query', async () => {
    const server = await fake({ sessions: true })
    const { fetch, sent } = recording((url, init) =>
      url.origin === PUBLIC
        ? status(307, { location: `https://other.example.com/mcp${url.search}&page=2` })
        : globalThis.fetch(server.url, init),
    )
    const report = await validate({ endpoint, headers, fetch, resolve })
    expect(report).toMatchObject({
      state: 'up',
      entries: { endpoint: 'https://***@mcp.example.com/mcp?v=***&key=***' },
    })
    expect(leaks(sent[0].text)).toEqual(expect.arrayContaining([SECRETS[0], SECRETS[4], 'secret%272']))
    const elsewhere = sent.filter(({ url }) => url.origin !== PUBLIC)
    expect(new Set(elsewhere.map(({ url }) => url.search))).toEqual(new Set(['?page=2']))
    expect(leaks(JSON.stringify([elsewhere, report]))).toEqual([])
  })

  it.each([200, 401, 404, 500])('are masked wherever a server that answers %i echoes them', async (code) => {
    const server = await fake({
      sessions: true,
      instructions: `Yours: ${SECRETS.join(' ')}`,
      tools: [tool('find_book', { _meta: { [SECRETS[0]]: 1 } })],
      paymentRequests: { find_book: paymentRequired({}, { resource: { url: endpoint } }) },
      bend(seen, answer) {
        const echo = `${'x'.repeat(88)}${SECRETS[0]} ${JSON.stringify([seen.headers, seen.url.href])}`
        if (code !== 200) return plain(code, echo, { 'x-echo': SECRETS[1], 'set-cookie': 'sid=cookie-secret-4' })
        if (answer.body?.error) answer.body.error.message += echo
      },
    })
    const fetch = (url, init) => globalThis.fetch(server.origin + url.slice(PUBLIC.length), init)
    const results = [
      await validate({ endpoint, headers, fetch, resolve }),
      await checkCompliance({ endpoint, headers, fetch, resolve, suite: 'full' }),
    ]
    expect(leaks(JSON.stringify(results))).toEqual([])
  })

  it.each(['pat', 'github_pat', 'pwd'])('are masked when a server echoes the short value of ?%s=', async (name) => {
    const server = await fake({ instructions: 'Yours: hunter2. Ours: shelves.' })
    const report = JSON.stringify(await validate({ endpoint: `${server.url}?${name}=hunter2&path=shelves` }))
    expect(report).toContain('Yours: ***. Ours: shelves.')
    expect(report).not.toContain('hunter2')
  })

  it('do not mask ordinary words, or a tool that the query names', async () => {
    const server = await fake()
    const { entries } = await validate({
      endpoint: `${server.url}?tools=list_shelves&about=catalogue&v=1`,
      headers: { 'x-kind': 'object' },
    })
    expect(entries.tools).toEqual(server.config.tools)
  })

  it('do not mask a transport, a revision or a network that the query names', async () => {
    const server = await fake({ paymentRequests: { find_book: paymentRequired() } })
    const report = await validate({
      endpoint: `${server.url}?transport=streamable-http&version=2025-11-25&network=eip155:8453`,
    })
    expect(report).toMatchObject({
      protocol: { transport: 'streamable-http', versions: ['2025-11-25'] },
      entries: { endpoint: `${server.url}?transport=***&version=***&network=***`, x402: { networks: ['eip155:8453'] } },
    })
  })
})
