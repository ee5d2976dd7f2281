import { Validator } from '@seriousme/openapi-schema-validator'
import Ajv2020 from 'ajv/dist/2020.js'
import { describe, expect, it } from 'vitest'
import { createApp } from '../../functions/app.ts'
import { paymentRequired, plain, tool } from '../servers/fake.ts'
import { browse, protectedServer, ROBOT, startIssuer } from '../servers/issuer.ts'
import { deadUrl, listen } from '../servers/listen.ts'
import { fake, forThisTest } from '../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../support/worker.ts'

const worker = await startWorker()
const document = await (await fetch(`${worker.url}/openapi.json`)).json()
const operations = Object.entries(document.paths).flatMap(([path, item]) =>
  Object.keys(item).map((method) => `${method.toUpperCase()} ${path}`),
)

const ajv = new Ajv2020({ strict: false, validateFormats: false })
const schemaOf = (schema) => ajv.compile({ ...schema, components: document.components })

describe('/openapi.json', () => {
  it('is a valid OpenAPI 3.1 document', async () => {
    expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true })
  })

  it('lists every route', () => {
    const routes = createApp({ clientAddress: () => '' }).routes.filter(({ method }) => method !== 'ALL')
    expect(operations).toHaveLength(routes.length)
    const plainRoutes = routes
      .filter(({ path }) => !path.includes('{'))
      .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, '{$1}')}`)
    expect(operations).toEqual(expect.arrayContaining(plainRoutes))
  })

  it('describes the real requests and responses of every route', async () => {
    const exercised = new Set<string>()
    const names = {
      id: 'none',
      webhookId: 'none',
      code: 'tool/name-length',
      file: /assets\/([^"]+\.css)/.exec(await (await fetch(worker.url)).text())[1],
    }

    async function call(operation: string, status: number, body?: unknown, query = '') {
      const [method, path] = operation.split(' ')
      const described = document.paths[path][method.toLowerCase()]
      const response = await fetch(worker.url + path.replace(/\{(\w+)\}/g, (_, name) => names[name]) + query, {
        method,
        headers: {
          authorization: `Bearer ${ADMIN_TOKEN}`,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body: JSON.stringify(body),
      })
      const text = await response.text()
      expect(response.status, `${operation}: ${text.slice(0, 300)}`).toBe(status)
      exercised.add(operation)
      const fits = (schema, value) => {
        const check = schemaOf(schema)
        check(value)
        expect(check.errors, operation).toBeNull()
      }
      if (status < 400 && described.requestBody && body)
        fits(described.requestBody.content['application/json'].schema, body)
      const { content } = described.responses[status < 400 ? status : 'default']
      if (!text) return expect(content, operation).toBeUndefined()
      const type = response.headers.get('content-type').split(';')[0]
      const value = /json$/.test(type) ? JSON.parse(text) : text
      expect(Object.keys(content), operation).toContain(type)
      fits(content[type].schema, value)
      return value
    }

    const server = await fake({
      era: 'dual',
      paymentRequests: { find_book: paymentRequired() },
      resources: [{ uri: 'books://a', name: 'a' }],
    })
    const locked = await fake({
      bend: ({ path }) =>
        path === '/mcp'
          ? plain(401)
          : plain(200, { resource: 'x', issuer: 'y', authorization_servers: [locked.origin] }),
    })
    const receiver = await forThisTest(listen((_, response) => response.writeHead(204).end()))
    const endpoint = server.url

    const before = await call('GET /v1/validate', 200, undefined, `?endpoint=${endpoint}&targets=openai`)
    for (const other of [locked.url, await deadUrl()]) await call('POST /v1/validate', 200, { endpoint: other })
    await call('POST /v1/validate', 200, { endpoint, format: 'markdown' })
    await call('POST /v1/validate', 400, {})
    await call('POST /v1/compliance', 200, { endpoint, suite: 'full' })
    await call('POST /v1/lint', 200, { text: JSON.stringify([tool('a.b')]), targets: ['openai', 'gemini'] })
    await call('POST /v1/message', 200, { text: '{"id":null}', protocolVersion: '2025-11-25' })
    await call('POST /v1/higress', 200, { text: 'server: {}' })
    await call('POST /mcp', 200, { jsonrpc: '2.0', id: 1, method: 'ping' })
    await call('GET /v1/monitors/{id}', 404)
    await call('POST /v1/qstash', 404)

    await call('POST /v1/validate', 200, { endpoint, format: 'html' })

    const made = await worker.post('/v1/validate', { endpoint })
    const sharing = { report: await made.json(), receipt: made.headers.get('report-receipt') }
    names.id = (await call('POST /v1/reports', 201, sharing)).id
    for (const reading of ['GET /v1/reports/{id}', 'GET /r/{id}']) await call(reading, 200)
    await call('DELETE /v1/reports/{id}', 204)

    const guarded = await forThisTest(protectedServer(await forThisTest(startIssuer())))
    expect((await call('POST /v1/validate', 200, { endpoint: guarded.url, oauth: ROBOT })).state).toBe('up')
    expect((await call('POST /v1/compliance', 200, { endpoint: guarded.url, oauth: ROBOT })).state).toBe('up')
    names.id = (await call('POST /v1/monitors', 201, { endpoint: guarded.url })).id
    const redirectUri = `${worker.url}/oauth/callback`
    const { url, ticket } = await call('POST /v1/monitors/{id}/oauth/begin', 200, { redirectUri })
    const query = new URL((await browse(url, redirectUri)).url).search
    await call('POST /v1/monitors/{id}/oauth/finish', 200, { ticket, query })

    const created = await call('POST /v1/monitors', 201, { endpoint, public: true, webhooks: [{ url: receiver.url }] })
    Object.assign(names, { id: created.id, webhookId: created.webhooks[0].id })
    Object.assign(server.config, {
      paymentRequests: { find_book: paymentRequired({ amount: '20000' }) },
      tools: [tool('find_book', { description: 'New words.' })],
    })
    const { report: after, events } = await call('POST /v1/monitors/{id}/check', 200)
    expect(events).not.toEqual([])
    await call('POST /v1/compare', 200, { before, after })
    await call('PATCH /v1/monitors/{id}', 200, { name: 'Books' })
    await call('POST /v1/monitors/{id}/approve', 200, { version: created.status.version })
    await call('GET /v1/monitors', 200, undefined, '?order=worst')
    await call('GET /badge', 200, undefined, `?endpoint=${endpoint}`)
    for (const operation of operations) {
      if (!exercised.has(operation) && /^GET|^POST .*\{id\}/.test(operation)) await call(operation, 200)
    }
    await call('GET /v1/monitors/{id}', 200)
    await call('POST /v1/import', 200, await call('GET /v1/export', 200))
    await call('DELETE /v1/monitors/{id}', 204)
    expect(operations.filter((operation) => !exercised.has(operation))).toEqual([])
  })
})
