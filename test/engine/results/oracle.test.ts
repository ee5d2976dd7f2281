import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from '@modelcontextprotocol/client'
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { describe, expect, it } from 'vitest'
import { validate } from '../../../lib/index.ts'
import { spoilings } from '../../support/mutations.ts'
import { correctReply, ENDPOINT, type Era, inProcess } from './in-process.ts'

const INFO = { name: 'oracle', version: '1.0.0' }
const CLIENTS = {
  legacy: [
    (fetch) => [new Client1(INFO), new Transport1(new URL(ENDPOINT), { fetch })],
    (fetch) => [new Client2(INFO), new Transport2(new URL(ENDPOINT), { fetch })],
  ],
  modern: [
    (fetch) => [
      new Client2(INFO, { versionNegotiation: { mode: 'auto' } }),
      new Transport2(new URL(ENDPOINT), { fetch }),
    ],
  ],
}

async function callLoan(client) {
  const { tools } = await client.listTools()
  for (const { name } of tools) await client.callTool({ name, arguments: { card: '1' } })
}

/** What a host does with each reply, after it has connected. */
const USES = {
  handshake: async () => {},
  'tools/list': callLoan,
  'prompts/list': (client) => client.listPrompts(),
  'resources/list': (client) => client.listResources(),
  'resources/templates/list': (client) => client.listResourceTemplates(),
  'tools/call': callLoan,
  'prompts/get': (client) => client.getPrompt({ name: 'suggest' }),
  'resources/read': (client) => client.readResource({ uri: 'library://hours' }),
}

/** A client that drops a reply tells `onerror` and would then wait for ever, so that counts as a refusal too. */
async function isRefused(era: Era, fetch, use): Promise<boolean> {
  for (const make of CLIENTS[era]) {
    const [client, transport] = make(fetch)
    const dropped = new Promise((_, reject) => {
      client.onerror = reject
    })
    const work = client.connect(transport, { timeout: 3000 }).then(() => use(client))
    const refused = await Promise.race([work, dropped]).then(
      () => false,
      () => true,
    )
    await client.close()
    if (refused) return true
  }
  return false
}

const ajv = new Ajv2020()

/** The two demands of the specification that the clients do not enforce: valid JSON Schemas, and a `resultType`. */
function breaksSpecification({ tools = [], resultType }, era: Era): boolean {
  const schemas = tools.flatMap(({ inputSchema, outputSchema = {} }) => [inputSchema, outputSchema])
  return schemas.some((schema) => !ajv.validateSchema(schema)) || (era === 'modern' && resultType !== 'complete')
}

async function alarms(fetch) {
  const { findings } = await validate({ endpoint: ENDPOINT, fetch, timeout: 60_000 })
  return findings.filter(({ severity }) => severity !== 'info')
}

describe.each(['legacy', 'modern'] as const)('each member of a %s reply removed, null or retyped', (era) => {
  it('starts from a server in which neither we nor the clients find fault', async () => {
    expect(await alarms(inProcess(era))).toEqual([])
    for (const use of Object.values(USES)) expect(await isRefused(era, inProcess(era), use)).toBe(false)
  })

  it.each(Object.entries(USES))('%s', { timeout: 120_000 }, async (name, use) => {
    const method = name !== 'handshake' ? name : era === 'modern' ? 'server/discover' : 'initialize'
    const [missed, groundless] = [[], []]
    let refusals = 0
    for (const { label, value } of spoilings(correctReply(method, era))) {
      const fetch = inProcess(era, { [method]: value })
      const [refused, found] = [await isRefused(era, fetch, use), await alarms(fetch)]
      const isFailed = found.some(({ severity }) => severity === 'error')
      refusals += Number(refused)
      if (refused && found.length === 0) missed.push(label)
      if (!refused && isFailed && !breaksSpecification(value.result, era)) groundless.push(label)
    }
    expect(refusals).toBeGreaterThan(15)
    expect({ missed, groundless }).toEqual({ missed: [], groundless: [] })
  })
})
