import { setImmediate as tick } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { scan } from '../../../cli/scan/run.ts'
import { targetsOf } from '../../../cli/scan/targets.ts'
import { answer, remotesAt, TOOL } from './support.ts'

/** Scans with an injected network. A pause takes no time, and is written to `log` beside the handshakes. */
async function scanned(urls: string[], serve = (_url: URL, init) => answer(init.body), options = {}) {
  const lines = []
  const log: (string | number)[] = []
  const methods = new Set()
  const inFlight = {}
  const most = {}
  const fetch = async (address, init) => {
    const url = new URL(address)
    const method = init.body ? JSON.parse(init.body).method : init.method
    methods.add(method)
    if (method === 'initialize') log.push(url.host + url.pathname)
    for (const key of [url.host, 'all']) {
      inFlight[key] = (inFlight[key] ?? 0) + 1
      most[key] = Math.max(most[key] ?? 0, inFlight[key])
    }
    await tick()
    for (const key of [url.host, 'all']) inFlight[key]--
    return serve(url, init)
  }
  const after = (seconds, callback) => {
    const timer = setTimeout(() => {
      log.push(seconds)
      callback()
    }, 5)
    return () => clearTimeout(timer)
  }
  const resolve = async (host) => [host.startsWith('inside.') ? '10.0.0.1' : '203.0.113.1']
  const all = { concurrency: 64, perHost: 2, allowPrivate: false, fetch, resolve, after, ...options }
  await scan(targetsOf([remotesAt(urls)], new Set()), all, (line) => lines.push(line))
  lines.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
  return { lines, states: lines.map(({ state }) => state), log, methods, most }
}

const many = (count: number, url: (index: number) => string) => Array.from({ length: count }, (_, index) => url(index))
const status = (code: number, headers = {}) => new Response(null, { status: code, headers })
const codesOf = ({ findings }) => findings.map(({ code }) => code)

describe('a scan', () => {
  it('writes the line of the contract, and sends only the handshake and the lists', async () => {
    const { lines, methods } = await scanned(
      ['https://a.example/mcp?key=secret123', 'https://locked.example/'],
      (url, init) => (url.host === 'a.example' ? answer(init.body) : status(401)),
    )
    expect(lines[0]).toEqual({
      formatVersion: 1,
      name: 's0',
      endpoint: 'https://a.example/mcp?key=***',
      state: 'up',
      verdict: 'pass',
      toolCount: 1,
      tokens: { total: expect.any(Number), byTool: { get_time: expect.any(Number) } },
      latencyMs: expect.any(Number),
      checkedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      findings: expect.any(Array),
    })
    expect(lines[1]).toMatchObject({ state: 'auth-required', verdict: 'unknown', toolCount: null, tokens: null })
    expect(codesOf(lines[1])).toEqual(['listing/unlisted-login'])
    expect(methods).toEqual(new Set(['initialize', 'notifications/initialized', 'tools/list']))
  })

  it('lints the tools, and keeps 20 findings of a code', async () => {
    const tools = many(25, String).map((name) => ({ ...TOOL, name, inputSchema: { type: 'array' } }))
    const [line] = (await scanned(['https://a.example/mcp'], (_, init) => answer(init.body, { tools }))).lines
    expect(line).toMatchObject({ verdict: 'fail', toolCount: 25 })
    expect(codesOf(line).filter((code) => code === line.findings[0].code)).toHaveLength(20)
    expect(line.omittedFindings % 5).toBe(0)
  })

  it('skips private addresses and unfilled variables without a request', async () => {
    const urls = [
      'http://10.0.0.1/mcp',
      'https://inside.example/mcp',
      'https://{tenant}.example/mcp?key=abc',
      'nothing',
    ]
    const { lines, states, log } = await scanned(urls)
    expect(states).toEqual(Array(4).fill('skipped'))
    expect(lines.flatMap(codesOf).map((code) => code.slice(8))).toEqual([
      'private-address',
      'private-address',
      'unfilled-variable',
      'bad-url',
    ])
    expect(lines[2].endpoint).toBe('https://{tenant}.example/mcp?key=***')
    expect(log).toEqual([])
    expect((await scanned(urls, undefined, { allowPrivate: true })).states).toEqual(['up', 'up', 'skipped', 'skipped'])
  })

  it('follows no redirect to a private address', async () => {
    const { most, states } = await scanned(['https://a.example/mcp'], () =>
      status(307, { location: 'https://inside.example/' }),
    )
    expect(Object.keys(most)).toEqual(['a.example', 'all'])
    expect(states).not.toContain('up')
  })

  it.each([1, 2, 4])(
    'has at most %i requests in flight to a host, and works on hosts side by side',
    async (perHost) => {
      const { states, most } = await scanned(
        many(24, (n) => `https://h${n >> 3}.example/${n}`),
        (_, { body }) => answer(body, { capabilities: { tools: {}, prompts: {}, resources: {} } }),
        { perHost },
      )
      expect(states).toEqual(Array(24).fill('up'))
      expect(most).toEqual({ 'h0.example': perHost, 'h1.example': perHost, 'h2.example': perHost, all: 3 * perHost })
    },
  )

  it('counts the requests that redirects bring to one host', async () => {
    const { states, most } = await scanned(
      many(10, (n) => `https://h${n}.example/mcp`),
      (url, init) =>
        url.host === 'hub.example' ? answer(init.body) : status(307, { location: 'https://hub.example/mcp' }),
    )
    expect(states).toEqual(Array(10).fill('up'))
    expect(most['hub.example']).toBe(2)
  })

  it('takes the host with the longest queue first', async () => {
    const urls = [...many(5, (n) => `https://h${n}.example/`), ...many(4, () => 'https://large.example/')]
    const { log } = await scanned(urls, undefined, { concurrency: 1 })
    expect(log.slice(1, 4)).toEqual(Array(3).fill('large.example/'))
  })

  it('tries a failure once more, and no more', async () => {
    let tries = 0
    const { states, log } = await scanned(['https://flaky.example/', 'https://dead.example/'], (url, init) => {
      if (url.host === 'dead.example') throw new TypeError('fetch failed')
      if (init.body?.includes('"initialize"')) tries++
      return tries < 2 ? status(502) : answer(init.body)
    })
    expect(states).toEqual(['up', 'down'])
    expect(log.filter((entry) => entry === 'dead.example/')).toHaveLength(2)
  })

  it('goes on after a fault of our own, and blames no server', async () => {
    const resolve = (host) => (host === 'a.example' ? undefined : Promise.resolve([]))
    const { lines, states } = await scanned(['https://a.example/', 'https://b.example/'], undefined, { resolve })
    expect(states).toEqual(['blocked', 'up'])
    expect(lines[0].findings[0].message).toContain('a fault in mcp-lookout (TypeError)')
  })

  it('does not pass a server whose tools it could not read', async () => {
    const { lines } = await scanned(['https://a.example/'], (_, { body }) =>
      body.includes('tools/list') ? status(500) : answer(body),
    )
    expect(lines).toMatchObject([{ state: 'up', verdict: 'warn', toolCount: null, tokens: { partial: true } }])
  })
})

describe('a 429', () => {
  it('pauses the whole host for as long as it asks, and is no fault', async () => {
    let isFirst = true
    const { states, log } = await scanned(['https://a.example/1', 'https://a.example/2'], (_, { body }) => {
      if (!isFirst || !body.includes('tools/list')) return answer(body)
      isFirst = false
      return status(429, { 'retry-after': '7' })
    })
    expect(states).toEqual(['up', 'up'])
    expect(log).toEqual(['a.example/1', 7, 'a.example/1', 'a.example/2'])
  })

  it('doubles the pause, and is recorded as blocked after four tries', async () => {
    const { states, log } = await scanned(['https://a.example/1', 'https://a.example/2'], (url, { body }) =>
      url.pathname === '/1' ? status(429) : answer(body),
    )
    expect(states).toEqual(['blocked', 'up'])
    expect(log.filter((entry) => typeof entry === 'number')).toEqual([1, 2, 4, 8])
  })

  it('leaves alone a host that keeps asking for an hour, and says which servers were not asked', async () => {
    const { lines, states, log } = await scanned(
      many(6, (n) => `https://a.example/${n}`),
      () => status(429, { 'retry-after': '3600' }),
    )
    expect(states).toEqual(Array(6).fill('blocked'))
    expect(log.filter((entry) => typeof entry === 'string')).toHaveLength(3)
    expect(lines[5].findings[0].message).toContain('we did not ask it about this server')
  })
})

it('finishes what it has taken when its source fails', async () => {
  const lines = []
  async function* failing() {
    yield* remotesAt(['https://a.example/'])
    throw new Error('page 2')
  }
  const options = { concurrency: 2, perHost: 2, allowPrivate: true, fetch: async (_, { body }) => answer(body) }
  await expect(scan(targetsOf([failing()], new Set()), options, (line) => lines.push(line))).rejects.toThrow('page 2')
  expect(lines).toMatchObject([{ state: 'up' }])
})

it('takes a repeated remote once, and tells apart those that differ only in a secret', async () => {
  const remotes = ['a', 'a', 'b'].map((key) => ({ name: 'n', url: `https://a.example/?key=${key}` }))
  const targets = await Array.fromAsync(targetsOf([remotes], new Set()))
  expect(targets.map(({ identity }) => identity.variant)).toEqual([undefined, 2])
})
