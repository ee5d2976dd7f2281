import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import Ajv2020 from 'ajv/dist/2020.js'
import { describe, expect, it } from 'vitest'
import { ROUTE_EXAMPLES } from '../../functions/examples/add-examples.ts'
import { curlExample, onInstance } from '../../functions/examples/curl.ts'
import { exampleIn, routesOf, successOf } from '../../functions/examples/operations.ts'
import { anyOfPattern } from '../../lib/base/text.ts'
import { browse, protectedServer, startIssuer } from '../servers/issuer.ts'
import { listen } from '../servers/listen.ts'
import { SIGNING_KEYS, sign } from '../servers/qstash.ts'
import { findProgram } from '../support/needs.ts'
import { fake, forThisTest } from '../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../support/worker.ts'

const worker = await startWorker({ OPEN_REGISTRATION: 'false' })
const document = await (await fetch(`${worker.url}/openapi.json`)).json()
const routes = new Map(routesOf(document).map((route) => [`${route.method} ${route.path}`, route]))

const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ components: document.components }, 'api')
function schemaErrors(schema, value) {
  const check = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')))
  return check(value) ? [] : check.errors
}

const kindOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value)

/** The fields whose values, and not only whose types, an example must get right. */
const EXACT = /\.(code|severity|verdict|state|kind|impact|type|health|status|isValid|page)$/

/** The places where an example has what the real answer has not. Each item of a list must be like one real item. */
function departures(example, real, path = '$'): string[] {
  if (kindOf(example) !== kindOf(real)) return [`${path} is ${kindOf(example)}, but really ${JSON.stringify(real)}`]
  if (Array.isArray(example)) {
    return example.flatMap((item) => {
      const tries = real.map((other) => departures(item, other, `${path}[]`))
      return tries.sort((a, b) => a.length - b.length)[0] ?? [`${path} is really empty`]
    })
  }
  if (kindOf(example) === 'object') {
    return Object.entries(example).flatMap(([key, value]) => departures(value, real[key], `${path}.${key}`))
  }
  return EXACT.test(path) && example !== real ? [`${path} is ${example}, but really ${real}`] : []
}

/** In a text, `…` stands for anything. */
const patternOf = (text: string) =>
  new RegExp(
    `^${text
      .split('…')
      .map((piece) => piece && anyOfPattern([piece]))
      .join('[^]*')}\\s*$`,
  )

/** Runs a route's curl line in a shell, and holds what comes back against the example answer. */
async function paste(name: string, variables: object, instance = { url: worker.url, hasApiToken: false }) {
  const route = routes.get(name)
  const { line, needs } = curlExample(route, instance)
  const env = Object.fromEntries(needs.map((need) => [need, variables[need]]))
  const shell = await promisify(execFile)('sh', ['-uc', `${line} -sS -i`], {
    env: { ...env, PATH: process.env.PATH },
    maxBuffer: 2 ** 24,
  })
  const [, head, text] = /^(?:HTTP\S+ 100[^\r]*\r\n\r\n)?(.*?)\r\n\r\n(.*)$/s.exec(shell.stdout)
  const header = (field: string) => new RegExp(`^${field}: *([^;\r]*)`, 'im').exec(head)?.[1]
  const [status, payload] = successOf(route.operation)
  expect(head.split(' ')[1], `${name}: ${text.slice(0, 300)}`).toBe(status)

  const { type, value = '' } = exampleIn(payload) ?? {}
  expect.soft(header('content-type'), name).toBe(type)
  if (typeof value === 'string') expect.soft(text, name).toMatch(patternOf(onInstance(value, instance)))
  else expect.soft(departures(value, JSON.parse(text)), name).toEqual([])
  return { text, header, json: type === 'application/json' ? JSON.parse(text) : undefined }
}

describe('the examples in /openapi.json', () => {
  it('are there for every route, and for no other', () => {
    expect(Object.keys(ROUTE_EXAMPLES).sort()).toEqual([...routes.keys()].sort())
  })

  it.each([...routes])('of %s are complete, and fit its schemas', (name, { operation }) => {
    const { parameters = [], requestBody } = operation
    const given = parameters.filter(({ example }) => example !== undefined)
    expect(parameters.filter((one) => one.required && !given.includes(one))).toEqual([])
    expect(given.map((one) => one.name)).toEqual(
      expect.arrayContaining(Object.keys(ROUTE_EXAMPLES[name].parameters ?? {})),
    )
    for (const { schema, example } of given) expect(schemaErrors(schema, example)).toEqual([])
    for (const payload of [requestBody, successOf(operation)[1]].filter((one) => one?.content)) {
      const { type, value } = exampleIn(payload)
      expect(schemaErrors(payload.content[type].schema, value)).toEqual([])
      expect(JSON.stringify(value).length).toBeLessThan(1500)
    }
  })

  it('are told from an answer of another shape', () => {
    const real = { state: 'up', tools: [{ name: 'a' }], events: [] }
    expect(departures({ tools: [{ name: 'b' }] }, real)).toEqual([])
    for (const wrong of [{ state: 'down' }, { tools: [{ name: 1 }] }, { gone: null }, { events: [{}] }]) {
      expect(departures(wrong, real)).toHaveLength(1)
    }
  })
})

describe.skipIf(!findProgram('curl'))('the curl lines', () => {
  const QSTASH = 'POST /v1/qstash'

  it('each work in a shell, with the token that they name, and answer as shown', { timeout: 180_000 }, async () => {
    const receiver = await forThisTest(listen((_, response) => response.writeHead(204).end()))
    const variables: Record<string, string> = { ADMIN_TOKEN, WEBHOOK_URL: receiver.url }
    const left = new Set([...routes.keys()].filter((name) => name !== QSTASH))
    const run = (name: string, more = {}) => {
      left.delete(name)
      return paste(name, { ...variables, ...more })
    }
    const monitorOf = async (settings: object) => {
      const { id, token } = await (await worker.post('/v1/monitors', settings, ADMIN_TOKEN)).json()
      return { MONITOR_ID: id, MONITOR_TOKEN: token }
    }

    const report = await run('POST /v1/validate')
    Object.assign(variables, { REPORT: report.text, RECEIPT: report.header('report-receipt') })
    variables.REPORT_ID = (await run('POST /v1/reports')).json.id

    const { id, token, status } = (await run('POST /v1/monitors')).json
    Object.assign(variables, { MONITOR_ID: id, MONITOR_TOKEN: token, VERSION_ID: status.version })
    for (const name of ['GET /v1/monitors', 'GET /v1/monitors/{id}', 'GET /m/{id}.json', 'GET /metrics'])
      await run(name)
    variables.WEBHOOK_ID = (await run('PATCH /v1/monitors/{id}')).json.webhooks[0].id
    await run('POST /v1/monitors/{id}/webhooks/{webhookId}/test')
    await run('POST /v1/monitors/{id}/approve')
    variables.MONITOR_TOKEN = (await run('POST /v1/monitors/{id}/rotate')).json.token
    variables.PAGE = (await run('GET /v1/export')).text

    const failing = await fake()
    const down = await monitorOf({ endpoint: failing.url, failureThreshold: 1 })
    await failing.close()
    await worker.post(`/v1/monitors/${down.MONITOR_ID}/check`, undefined, ADMIN_TOKEN)
    await run('GET /v1/monitors/{id}/events', down)

    const guarded = await forThisTest(protectedServer(await forThisTest(startIssuer())))
    const login = await monitorOf({ endpoint: guarded.url, probe: 'none' })
    const { url, ticket } = (await run('POST /v1/monitors/{id}/oauth/begin', login)).json
    const query = new URL((await browse(url, `${worker.url}/oauth/callback`)).url).search
    await run('POST /v1/monitors/{id}/oauth/finish', { ...login, TICKET: ticket, LOGIN_QUERY: query })

    const last = ['DELETE /v1/reports/{id}', 'DELETE /v1/monitors/{id}', 'POST /v1/import']
    for (const name of [...[...left].filter((one) => !last.includes(one)), ...last]) await run(name)
  })

  it('send the API token to an instance that has one, and a signature where QStash would', async () => {
    const PUBLIC_URL = 'http://127.0.0.1:1'
    const { url } = await startWorker({
      API_TOKEN: 'api-token',
      PUBLIC_URL,
      QSTASH_URL: (await forThisTest(listen((_, response) => response.end('[]')))).url,
      QSTASH_TOKEN: 'qstash-token',
      QSTASH_CURRENT_SIGNING_KEY: SIGNING_KEYS.current,
      QSTASH_NEXT_SIGNING_KEY: SIGNING_KEYS.next,
    })
    const instance = { url, hasApiToken: true }
    await paste('POST /v1/lint', { API_TOKEN: 'api-token' }, instance)
    const MONITOR_ID = `mon_${'0'.repeat(24)}`
    const SIGNATURE = sign(`${PUBLIC_URL}/v1/qstash`, JSON.stringify({ checks: [MONITOR_ID] }))
    await paste(QSTASH, { MONITOR_ID, SIGNATURE }, instance)
  })

  it("keep an address with the shell's own characters as text", async () => {
    const url = "http://a'b$(echo)`c`"
    const { line } = curlExample(routes.get('GET /healthz'), { url, hasApiToken: false })
    const { stdout } = await promisify(execFile)('sh', ['-c', line.replace('curl', 'printf %s')])
    expect(stdout).toBe(`${url}/healthz`)
  })
})
