import { describe, expect, it } from 'vitest'
import { paymentRequired, plain, rpcError, tool } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'
import { address, isCall, watch } from '../instance.ts'

const DEGRADED = ['server.degraded', 'server.restored']

describe('a partial check', () => {
  it.each([
    ['the list of tools fails', (seen) => seen.method === 'tools/list' && rpcError(seen, -32603), DEGRADED],
    ['its second page fails', (seen) => seen.method === 'tools/list' && seen.params?.cursor && plain(500), DEGRADED],
    ['the paid tool fails', (seen) => isCall(seen) && plain(500), DEGRADED],
    ['a tool is rate limited', (seen) => isCall(seen) && plain(429), []],
    ['the modern handshake fails', (seen) => seen.method === 'server/discover' && plain(503), DEGRADED],
    ['the legacy handshake fails', (seen) => seen.method === 'initialize' && plain(503), []],
    ['the server asks for a login', () => plain(401), DEGRADED],
  ])('moves neither the diff nor the verdict when %s', async (_, bend, events) => {
    const paymentRequests = { find_book: paymentRequired({ extra: { name: 'USDC', version: '2' } }) }
    const { server, ticks, check, story, get } = await watch({ era: 'dual', pageSize: 1, paymentRequests })
    server.config.bend = bend
    await ticks(2)
    await check()
    expect(await get('/snapshot')).toMatchObject({ verdict: 'fail', entries: { tools: { length: 2 } } })
    server.config.bend = undefined
    await ticks(2)
    await check()
    expect(story()).toEqual(events)
  })

  it('does not hide a change made meanwhile', async () => {
    const { server, payTo, ticks, story } = await watch()
    server.config.bend = (seen) => isCall(seen) && plain(500)
    await ticks(1)
    payTo(1)
    await ticks(1)
    server.config.bend = undefined
    await ticks(1)
    expect(story()).toEqual([...DEGRADED, 'pay-to-changed'])
  })

  it('does not hide a new payee when a paywall gives way to a login once', async () => {
    const { server, ticks, story } = await watch({ bend: () => plain(402, paymentRequired()) })
    server.config.bend = () => plain(401)
    await ticks(1)
    server.config.bend = () => plain(402, paymentRequired({ payTo: address(1) }))
    await ticks(1)
    expect(story()).toEqual(['pay-to-changed'])
  })

  it('at creation is filled in without an event', async () => {
    const { server, ticks, story, get } = await watch({ bend: (seen) => seen.method === 'tools/list' && plain(500) })
    server.config.bend = undefined
    await ticks(3)
    expect(story()).toEqual([])
    expect(await get('/snapshot')).toMatchObject({ verdict: 'pass', categories: { supportsX402: true } })
  })
})

describe('the verdict', () => {
  const answersAnything = (seen) => seen.method === 'ping' && rpcError(seen, -32601)

  it('keeps the compliance findings that a routine check does not derive', async () => {
    const { ticks, story, get } = await watch({ bend: answersAnything })
    await ticks(3)
    const verdicts = (await get('/history')).checks.map(({ verdict }) => verdict)
    expect(new Set(verdicts).size).toBe(1)
    expect(verdicts[0]).not.toBe('pass')
    expect(story()).toEqual([])
  })

  it('moves when a payment request breaks, and when it is mended', async () => {
    const { server, ticks, heard } = await watch()
    server.config.paymentRequests.find_book = paymentRequired({ extra: { name: 'USDC', version: '2' } })
    await ticks(3)
    server.config.paymentRequests.find_book = paymentRequired()
    await ticks(3)
    const moves = heard().filter(({ type }) => type === 'verdict.changed')
    expect(moves.map(({ data }) => `${data.before} ${data.after}`)).toEqual(['pass fail', 'fail pass'])
  })

  it('moves over a fault that is no change, once a routine check has seen it', async () => {
    const { server, ticks, story } = await watch()
    server.config.bend = (seen) => isCall(seen) && plain(402, paymentRequired())
    await ticks(3)
    expect(story()).toEqual(['verdict.changed'])
  })

  it('moves back when a fault is mended that only a check on request has seen', async () => {
    const { server, ticks, check, heard } = await watch()
    await ticks(1)
    server.config.bend = (seen) => isCall(seen) && plain(402, paymentRequired())
    await check()
    server.config.bend = undefined
    await ticks(2)
    expect(heard().map(({ data }) => `${data.before} ${data.after}`)).toEqual(['pass warn', 'warn pass'])
  })

  it('is not announced when the order of the tools is all that moves it', async () => {
    const { server, check, story } = await watch({ era: 'modern' })
    server.config.bend = (seen) => void (seen.method === 'tools/list' && server.config.tools.reverse())
    expect((await check()).report.verdict).toBe('warn')
    server.config.bend = undefined
    expect((await check()).report.verdict).toBe('pass')
    expect(story()).toEqual([])
  })

  it('does not move over one bad answer', async () => {
    const { server, check, story } = await watch()
    let pings = 0
    server.config.bend = (seen) => answersAnything(seen) && pings++ === 0 && answersAnything(seen)
    expect((await check()).report.verdict).not.toBe('pass')
    expect(story()).toEqual([])
  })
})

describe('what the owner leaves out', () => {
  it('is not reported, then or when the rule is lifted', async () => {
    const ignore = [{ kind: 'description-changed', subject: 'find_book' }]
    const { server, ticks, story, heard, patch } = await watch({ resources: [] }, { ignore })
    server.config.resources = [{ uri: 'books://1', name: 'one' }]
    for (const listed of server.config.tools) listed.description = 'Finds what you are looking for.'
    await ticks(1)
    expect(heard()[0].data.changes).toMatchObject([{ subject: 'list_shelves' }])
    expect(heard()[0].data.diff.resources.added).toEqual([])
    await ticks(1)
    server.config.resources.push({ uri: 'books://2', name: 'two' })
    await ticks(1)
    await patch({ ignore: [], watchResources: true })
    server.config.resources.shift()
    await ticks(2)
    expect(story()).toEqual(['description-changed', 'resource-removed'])
  })
})

describe('a change of settings is no change of the server', () => {
  it('for another endpoint, whose next change is then reported', async () => {
    const { patch, ticks, story } = await watch()
    const other = await fake({ tools: [tool('get_map'), tool('get_route')] })
    expect((await patch({ endpoint: other.url })).json.changed).toEqual(['endpoint'])
    other.config.tools.pop()
    await ticks(2)
    expect(story()).toEqual(['tool-removed'])
  })

  it.each([
    ['//HOST?api_key=VALUE&tools=all', ['tool-removed']],
    ['//HOST?code=VALUE', ['tool-removed']],
    ['//HOST?VALUE', ['tool-removed']],
    ['//user:VALUE@HOST', ['tool-removed']],
    ['//HOST?api_key=same-key&tools=VALUE', []],
  ])('for a new value in %s, which keeps the baseline if it is a key', async (shape, events) => {
    const { server, patch, get } = await watch()
    const endpoint = (value: string) =>
      server.url.replace(/\/\/(.*)/, shape.replace('HOST', '$1').replace('VALUE', value))
    await patch({ endpoint: endpoint('old-value-1') })
    server.config.tools.pop()
    expect((await patch({ endpoint: endpoint('new-value-2') })).json.status.tools).toBe(1)
    expect((await get('/events')).events.map(({ data }) => data.changes[0].kind)).toEqual(events)
  })

  it('for headers of other names, even while paused', async () => {
    const bend = (seen, answer) => {
      if (seen.method === 'tools/list' && seen.headers['x-guest-key']) answer.body.result?.tools.pop()
    }
    const { patch, ticks, story, get } = await watch({ bend }, { headers: { authorization: 'Bearer owner-key' } })
    await patch({ headers: { 'x-guest-key': 'guest-key' }, paused: true })
    await patch({ paused: false })
    await ticks(2)
    expect((await get()).status.tools).toBe(1)
    expect(story()).toEqual([])
  })

  it('for other targets or another policy, which still let a real change through', async () => {
    const tools = [tool('find_book'), tool('list.shelves')]
    const { patch, payTo, ticks, story, get } = await watch({ tools })
    payTo(1)
    await patch({ targets: ['openai'] })
    expect((await get()).status.verdict).toBe('fail')
    await patch({ probe: 'none', targets: [] })
    await ticks(2)
    await patch({ probe: null })
    await ticks(2)
    expect(story()).toEqual(['pay-to-changed'])
  })
})
