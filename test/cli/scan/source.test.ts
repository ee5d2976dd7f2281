import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { UsageError } from '../../../cli/output.ts'
import { openSource, remotesOfText } from '../../../cli/scan/source.ts'
import { judgeListedUrl } from '../../../lib/rules/listing/judge.ts'
import { listing } from './support.ts'

const pageOf = (name: string, nextCursor?: string | null) => ({
  servers: [{ server: listing(name, 'https://a.example/mcp'), _meta: {} }],
  metadata: { nextCursor, count: 1 },
})

async function read(source: string, answers: (object | Response)[]) {
  const asked: string[] = []
  const pauses: number[] = []
  const fetch = async (url) => {
    const answer = answers[asked.push(url) - 1] ?? answers.at(-1)
    return answer instanceof Response ? answer : Response.json(answer)
  }
  const remotes = await Array.fromAsync(await openSource(source, { fetch, sleep: async (ms) => pauses.push(ms) }))
  return { names: remotes.map(({ name }) => name), asked, pauses }
}

describe('a registry', () => {
  it.each([
    ['https://r.example', '/v0.1/servers?limit=100&version=latest'],
    ['https://r.example/team/', '/team/v0.1/servers?limit=100&version=latest'],
    ['https://r.example/v0', '/v0/servers?limit=100&version=latest'],
    ['https://r.example/v0.1/servers?search=a', '/v0.1/servers?search=a&limit=100&version=latest'],
    ['https://r.example/page.json', '/page.json'],
  ])('at %s is asked for %s', async (source, path) => {
    expect((await read(source, [pageOf('a')])).asked).toEqual([`https://r.example${path}`])
  })

  it.each([undefined, null, ''])('is read to the page whose cursor is %j', async (last) => {
    const empty = { servers: null, metadata: { nextCursor: 'more' } }
    const { names, asked } = await read('https://r.example', [pageOf('a', 'com.a/b:1+2'), empty, pageOf('b', last)])
    expect(names).toEqual(['a', 'b'])
    expect(new URL(asked[1]).searchParams.get('cursor')).toBe('com.a/b:1+2')
  })

  it('is asked again after a 429 or a 5xx', async () => {
    const busy = [
      new Response(null, { status: 429, headers: { 'retry-after': '9' } }),
      new Response(null, { status: 502 }),
    ]
    expect(await read('https://r.example', [...busy, pageOf('a')])).toMatchObject({
      names: ['a'],
      pauses: [9000, 2000],
    })
  })

  it.each([
    [[new Response(null, { status: 404 })], /Page 1 .*404.*put that in a file/],
    [[pageOf('a', 'x'), new Response(null, { status: 500 })], /Page 2 .*500/],
    [[{ hello: 1 }], /list of "servers"/],
    [[pageOf('a', 'x')], /leads back/],
  ])('that cannot be read gives the cause (%#)', async (answers, message) => {
    await expect(read('https://r.example', answers)).rejects.toThrow(message)
  })
})

describe('a file', () => {
  const server = listing('a', 'https://a.example/mcp')
  it.each([
    JSON.stringify(pageOf('a', 'not followed')),
    JSON.stringify(server),
    JSON.stringify({ server, _meta: {} }),
    '# Ours\r\n\r\n  https://a.example/mcp  # the first\r\n',
  ])('gives its remote: %s', (text) => {
    expect(remotesOfText(text, 'f')).toMatchObject([{ url: 'https://a.example/mcp' }])
  })

  it('names a bare URL without its credentials', () => {
    expect(remotesOfText('https://u:p@a.example/?k=v', 'f')[0].name).toBe('https://***@a.example/?k=***')
  })

  it.each([
    [' \n', 'f is empty'],
    ['https://a.example\na.example/mcp', 'Line 2 of f is not a URL'],
    ['{\n"name": }', 'Cannot read f, line 2'],
    ['{"mcpServers": {}}', 'use check'],
    ['[]', 'neither a server.json nor'],
  ])('%j is refused', (text, message) => {
    expect(() => remotesOfText(text, 'f')).toThrow(message)
  })

  it('gives remotes that can be judged, or a usage error, whatever it holds', () => {
    const any = fc.jsonValue({ maxDepth: 2 })
    const remote = fc.record({
      url: fc.oneof(any, fc.webUrl(), fc.constant('https://{a}')),
      variables: any,
      headers: any,
    })
    const json = fc
      .record({ name: any, remotes: fc.array(fc.oneof(any, remote)) })
      .map((value) => JSON.stringify(value))
    const property = fc.property(fc.oneof(json, fc.string(), fc.webUrl()), (text) => {
      try {
        return remotesOfText(text, 'f').every((one) => judgeListedUrl(one).length > 0 || URL.canParse(one.url))
      } catch (error) {
        return error instanceof UsageError
      }
    })
    fc.assert(property, { seed: 1, numRuns: 200 })
  })
})
