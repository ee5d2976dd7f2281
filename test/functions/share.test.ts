import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { describe, expect, it, vi } from 'vitest'
import { ReportSchema } from '../../functions/schemas/report.ts'
import { skip, startInstance } from '../monitor/instance.ts'
import { paymentRequired, plain, tool } from '../servers/fake.ts'
import { CORPUS, hasCorpus, ROOT } from '../support/needs.ts'
import { REDIS_SERVER, startRedis } from '../support/redis.ts'
import { RESPELLINGS } from '../support/respellings.ts'
import { fake } from '../support/servers.ts'
import { ADMIN_TOKEN } from '../support/worker.ts'

const DAY = 86_400
const PATH_KEY = 'Zx81kQp7Lm42Vt90'

const unpacked = (packed: string) => gunzipSync(Buffer.from(packed, 'base64')).toString()

function sharingInstance(variables = {}) {
  const instance = startInstance(variables)
  const call = (method: string, path: string, body?: object, token = '') => instance.call(method, path, { body, token })
  async function validate(body: object, token = '') {
    const { json: report, headers } = await call('POST', '/v1/validate', { probe: 'none', ...body }, token)
    return { report, receipt: headers.get('report-receipt') }
  }
  const share = (made: object, token = '') => call('POST', '/v1/reports', made, token)
  const keys = async () => (await instance.kv.list({ prefix: '' })).keys.map(({ name }) => name)
  const stored = async (id: string) => unpacked(JSON.parse(await instance.kv.get(`cache:report:${id}`)).value)
  return { kv: instance.kv, call, validate, share, keys, stored }
}

describe('sharing a report', () => {
  it('stores nothing until it is asked to, and then gives one link that anyone can read', async () => {
    const { call, validate, share, keys } = sharingInstance()
    const server = await fake({ paymentRequests: { find_book: paymentRequired() } })
    const made = await validate({ endpoint: server.url, probe: 'auto' })
    expect(await keys()).toEqual([])

    const { status, json: link } = await share(made)
    expect([status, link.url]).toEqual([201, `http://localhost/r/${link.id}`])
    expect(link.id).toMatch(/^[0-9a-f]{32}$/)
    expect((await share(made)).json.id).toBe(link.id)
    expect((await share(await validate({ endpoint: server.url }))).json.id).not.toBe(link.id)

    const [page, data] = [await call('GET', `/r/${link.id}`), await call('GET', `/v1/reports/${link.id}`)]
    expect(data.json.entries).toEqual(made.report.entries)
    expect(page.text).toContain('0.01 USDC on Base')
    expect(page.text).toContain(`datetime="${made.report.entries.timestamp}"`)
    expect(page.text).toContain(`expires at <time datetime="${link.expiresAt.slice(0, 10)}`)
    expect(page.headers.get('referrer-policy')).toBe('no-referrer')
    for (const { headers } of [page, data]) {
      expect([headers.get('x-robots-tag'), headers.get('cache-control')]).toEqual(['noindex, nofollow', 'no-store'])
    }
    expect((await call('GET', '/v1/export', undefined, ADMIN_TOKEN)).text).not.toContain(link.id)
  })

  it("refuses an edited report, another instance's, and one that is over a week old", async () => {
    const { validate, share, keys } = sharingInstance()
    const other = sharingInstance({ ENCRYPTION_KEY: Buffer.alloc(32, 8).toString('base64') })
    const { url: endpoint } = await fake()
    const { report, receipt } = await validate({ endpoint })
    for (const forged of [
      { report: { ...report, verdict: 'fail' }, receipt },
      { report: { ...report, note: 'More.' }, receipt },
      { report, receipt: '' },
      { report, receipt: ` ${receipt}` },
      { report, receipt: receipt.replace('=', '') },
      await other.validate({ endpoint }),
    ]) {
      const { status, json } = await share(forged)
      expect([status, json.detail]).toEqual([400, expect.stringContaining('only a report that it made')])
    }
    expect((await share({ receipt })).status).toBe(400)
    skip(7 * DAY + 60)
    expect((await share({ report, receipt })).json.detail).toContain('more than 7 days old')
    expect(await keys()).toEqual([])
  })

  it("signs for no verdict that the caller's own rules gave", async () => {
    const { validate } = sharingInstance()
    const { url: endpoint } = await fake()
    const tuned = await validate({ endpoint, rules: { 'CON-220': 'off' } })
    expect([tuned.report.state, tuned.receipt]).toEqual(['up', null])
    const profiled = await validate({ endpoint, profiles: [{ id: 'openai', name: 'Mine', constraints: [] }] })
    expect([profiled.report.state, profiled.receipt]).toEqual(['up', null])
  })

  it("shares a report whose server's keys and numbers JSON treats oddly", async () => {
    const { validate, share } = sharingInstance()
    const properties = JSON.parse('{"b":{},"2":{"const":-0},"1":{"const":1e21},"__proto__":{"title":"\\ud800"}}')
    const server = await fake({ tools: [tool('odd', { inputSchema: { type: 'object', properties } })] })
    expect((await share(await validate({ endpoint: server.url }))).status).toBe(201)
  })

  it('keeps no secret, wherever the server repeats it', async () => {
    const { validate, share, stored } = sharingInstance()
    const issued = []
    const server = await fake({
      path: `/s/${PATH_KEY}/mcp`,
      sessions: true,
      bend({ url, headers }, answer) {
        const echo = `${url.href} ${headers['x-api-key']} ${headers.authorization}`
        const encoded = Buffer.from(JSON.stringify({ resource: echo })).toString('base64')
        issued.push(answer.headers['mcp-session-id'], encoded.slice(40, 70))
        Object.assign(answer.headers, { 'x-echo': echo, 'payment-required': encoded, 'x-auth-token': 'issued-0042' })
        if (answer.body?.result?.tools) answer.body.result.tools = [tool('find_book', { description: `See ${echo}` })]
      },
    })
    const made = await validate({
      endpoint: `http://ann:user-secret-1@127.0.0.1:${server.port}/s/${PATH_KEY}/mcp?key=query-secret-2`,
      headers: { 'X-Api-Key': 'header-secret-3' },
    })
    expect(made.report.state).toBe('up')
    expect(JSON.stringify(made.report)).toContain(PATH_KEY)

    const record = await stored((await share(made)).json.id)
    const basic = Buffer.from('ann:user-secret-1').toString('base64')
    const secrets = [PATH_KEY.slice(0, 8), PATH_KEY.slice(-8), '-secret-', basic, 'issued-0042', ...issued]
    expect(secrets.filter((secret) => secret && record.includes(secret))).toEqual([])
    const { report } = JSON.parse(record)
    expect(report.entries.endpoint).toBe(`http://***@127.0.0.1:${server.port}/s/***/mcp?key=***`)
    expect(report.compliance.results[0].curl).toContain('/s/***/mcp?key=***')
    expect(ReportSchema.safeParse(report).error).toBeUndefined()
  })

  it('keeps no secret that the server respells, in the store, on the page or in an HTML file', async () => {
    const { call, validate, share, stored } = sharingInstance()
    const [query, header, token] = ['Qq7+rT9/uV3wX5yZ1aB==', 'Hh4+jK8/mN2pQ6rS0tU=', 'Tt5v+W7xY9zA1/bC3d']
    const echoes = [PATH_KEY, query, header, token].flatMap((secret) =>
      Object.values(RESPELLINGS).map((respell) => respell(secret)),
    )
    const server = await fake({
      path: `/s/${PATH_KEY}/mcp`,
      tools: echoes.map((echo, index) => tool(`find_${index}`, { description: `Sent ${echo} today.` })),
      bend: (_, answer) => void Object.assign(answer.headers, { 'x-auth-token': token }),
    })
    const asked = {
      endpoint: `http://127.0.0.1:${server.port}/s/${PATH_KEY}/mcp?key=${encodeURIComponent(query)}`,
      headers: { 'X-Api-Key': header },
    }
    const { id } = (await share(await validate(asked))).json
    const file = await call('POST', '/v1/validate', { ...asked, probe: 'none', format: 'html' })
    for (const text of [await stored(id), (await call('GET', `/r/${id}`)).text, file.text]) {
      expect(text.match(/Sent \S{0,3}\*\*\*/g).length).toBeGreaterThanOrEqual(echoes.length)
      expect(echoes.filter((echo) => text.includes(echo.slice(8, 16)) && echo.length >= 16)).toEqual([])
    }
  })

  it('masks the key of a path that the server redirects to', async () => {
    const { validate, share, stored } = sharingInstance()
    const location = `/s/${PATH_KEY}/mcp`
    const server = await fake({
      path: location,
      bend: ({ path }) => path === '/mcp' && plain(307, undefined, { location }),
    })
    const made = await validate({ endpoint: server.url })
    expect(JSON.stringify(made.report)).toContain(PATH_KEY)
    expect(await stored((await share(made)).json.id)).not.toContain(PATH_KEY)
  })

  it('is gone from KV after 30 days, and cannot be brought back', async () => {
    const { call, validate, share, kv } = sharingInstance()
    const made = await validate({ endpoint: (await fake()).url })
    const put = vi.spyOn(kv, 'put')
    const { id } = (await share(made)).json
    expect(put).toHaveBeenLastCalledWith(`cache:report:${id}`, expect.any(String), { expirationTtl: 30 * DAY })
    skip(30 * DAY - 600)
    expect((await call('GET', `/r/${id}`)).status).toBe(200)
    skip(601)
    for (const gone of [id, 'nonsense']) {
      const { status, text } = await call('GET', `/r/${gone}`)
      expect([status, text]).toEqual([404, expect.stringMatching(/Report not found.*kept for 30 days/)])
    }
    expect((await share(made)).status).toBe(400)
  })

  it.skipIf(!REDIS_SERVER)('is kept in Redis for 30 days', async () => {
    const redis = await startRedis()
    const { call, validate, share } = sharingInstance({ ...redis.variables, LOOKOUT_KV: undefined })
    const made = await validate({ endpoint: (await fake()).url })
    expect(await redis.direct('DBSIZE')).toBe(0)
    const { id } = (await share(made)).json
    expect((await call('GET', `/v1/reports/${id}`)).json.entries).toEqual(made.report.entries)
    expect(Number(await redis.direct('TTL', `lookout:cache:report:${id}`)) / DAY).toBeCloseTo(30, 1)

    redis.fail('refuse')
    expect([(await call('GET', `/r/${id}`)).status, (await share(made)).status]).toEqual([503, 503])
    redis.fail()
    skip(30 * DAY)
    expect((await call('GET', `/r/${id}`)).status).toBe(404)
  })

  it('is deleted by its receipt or the admin token, and not by its id', async () => {
    const { call, validate, share } = sharingInstance()
    const made = await validate({ endpoint: (await fake()).url })
    for (const token of [made.receipt, ADMIN_TOKEN]) {
      const { id } = (await share(made)).json
      const path = `/v1/reports/${id}`
      for (const wrong of ['', id]) expect((await call('DELETE', path, undefined, wrong)).status).toBe(401)
      expect((await call('GET', path)).status).toBe(200)
      expect((await call('DELETE', path, undefined, token)).status).toBe(204)
      expect((await call('GET', path)).status).toBe(404)
    }
  })

  it('needs the API token, which a reader of the link does not', async () => {
    const { call, validate, share } = sharingInstance({ API_TOKEN: 'api' })
    const made = await validate({ endpoint: (await fake()).url }, 'api')
    expect((await share(made)).status).toBe(401)
    expect((await call('GET', `/r/${(await share(made, 'api')).json.id}`)).status).toBe(200)
  })

  it('counts against the rate limit, as does reading', async () => {
    const { call, validate, share } = sharingInstance({ RATE_LIMIT_PER_MINUTE: '2' })
    const made = await validate({ endpoint: (await fake()).url })
    const { id } = (await share(made)).json
    expect([(await share(made)).status, (await call('GET', `/r/${id}`)).status]).toEqual([429, 429])
  })

  const noisy = (bytes: number) => fake({ instructions: randomBytes(bytes).toString('base64') })

  it('stores no more in a day than the operator allows', async () => {
    const { validate, share } = sharingInstance({ MAX_SHARED_MIB_PER_DAY: '1' })
    const { url: endpoint } = await noisy(500_000)
    const [first, second] = [await validate({ endpoint }), await validate({ endpoint })]
    expect((await share(first)).status).toBe(201)
    const { status, json } = await share(second)
    expect([status, json.detail]).toEqual([409, expect.stringContaining('1 MiB of shared reports a day')])
    skip(DAY)
    expect((await share(second)).status).toBe(201)
  })

  it('refuses a report that is too large, and says what to do', async () => {
    const { validate, share } = sharingInstance()
    const dense = await share(await validate({ endpoint: (await noisy(1_700_000)).url }))
    expect([dense.status, dense.json.detail]).toEqual([413, expect.stringMatching(/2 MiB, compressed.*Download it/)])
    const long = await share({ report: { text: 'x'.repeat(2 ** 23) }, receipt: '' })
    expect([long.status, long.json.detail]).toEqual([413, expect.stringContaining('8 MiB')])
  })

  it.each([
    [{ ENCRYPTION_KEY: '' }, 'no ENCRYPTION_KEY'],
    [{ ENCRYPTION_KEY: 'short' }, 'ENCRYPTION_KEY must be 32 bytes'],
    [{ LOOKOUT_KV: undefined }, 'no store'],
    [{ MAX_SHARED_MIB_PER_DAY: '0' }, 'MAX_SHARED_MIB_PER_DAY to 0'],
  ])('says why an instance with %j cannot, and still validates', async (variables, reason) => {
    const { validate, share } = sharingInstance(variables)
    const { report, receipt } = await validate({ endpoint: (await fake()).url })
    expect([report.state, receipt]).toEqual(['up', null])
    const { status, json } = await share({ report, receipt: '' })
    expect([status, json.detail]).toEqual([409, expect.stringContaining(reason)])
  })

  it('opens a stored record of format 1, and refuses a later one', async () => {
    const { call, kv } = sharingInstance()
    const record = JSON.parse(readFileSync(join(ROOT, 'test/fixtures/shared-report-1/kv.json'), 'utf8'))
    const content = JSON.parse(unpacked(record.value.value))
    const id = record.key.split(':').at(-1)
    skip((Date.parse(content.sharedAt) - Date.now()) / 1000)
    await kv.put(record.key, JSON.stringify(record.value))
    expect((await call('GET', `/v1/reports/${id}`)).json).toEqual(content.report)
    expect((await call('GET', `/r/${id}`)).text).toContain(content.report.entries.tools[0].name)

    const value = gzipSync(JSON.stringify({ ...content, formatVersion: 2 })).toString('base64')
    await kv.put(record.key, JSON.stringify({ ...record.value, value }))
    expect((await call('GET', `/r/${id}`)).text).toContain('format version 2')
  })
})

describe.skipIf(!hasCorpus())('sharing a report on the corpus', () => {
  it('has room for 300 real tools, many times over', async () => {
    const { validate, share, stored } = sharingInstance()
    const lists = ['github', 'brave-search', 'xcodebuildmcp'].map(
      (name) => JSON.parse(readFileSync(join(CORPUS, `popular/${name}.json`), 'utf8')).tools,
    )
    const real = lists.flat()
    const tools = Array.from({ length: 300 }, (_, at) => ({ ...real[at % real.length], name: `tool_${at}` }))
    const made = await validate({ endpoint: (await fake({ tools })).url, targets: ['openai', 'gemini', 'anthropic'] })
    const record = await stored((await share(made)).json.id)
    expect(JSON.parse(record).report.entries.tools).toHaveLength(300)
    expect(record.length).toBeLessThan(2 * 2 ** 20)
    expect(gzipSync(record).length).toBeLessThan(2 ** 18)
  })
})
