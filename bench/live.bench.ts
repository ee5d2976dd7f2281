import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { checkCompliance, McpServerValidator, validate } from '../lib/index.ts'
import { fakeServer, tool } from '../test/servers/fake.ts'
import { sdk1Stateful, sdk2Dual } from '../test/servers/official.ts'
import { goal } from './measure.ts'

const DELAY_MS = 200
const TOOLS = 40

type Work = (endpoint: string) => Promise<unknown>

async function officialClient(endpoint: string): Promise<void> {
  const client = new Client({ name: 'baseline', version: '1.0.0' })
  const transport = new StreamableHTTPClientTransport(new URL(endpoint))
  await client.connect(transport)
  await client.ping()
  const { tools } = await client.listTools()
  await client.listResources()
  await client.listResourceTemplates()
  await client.listPrompts()
  for (const { name, annotations } of tools) {
    if (annotations?.readOnlyHint) await client.callTool({ name, arguments: { title: 'example' } })
  }
  await transport.terminateSession()
  await client.close()
}

/** Round trips are the wall time over the delay, so our own work and the server's count too. */
async function measure(start: typeof sdk1Stateful, work: Work): Promise<{ trips: number; inFlight: number }> {
  const warm = await start({ tools: TOOLS })
  await work(warm.url)
  await warm.close()
  const server = await start({ tools: TOOLS, delayMs: DELAY_MS })
  const startedAt = performance.now()
  await work(server.url)
  const trips = (performance.now() - startedAt) / DELAY_MS
  await server.close()
  return { trips, inFlight: server.stats.mostInFlight }
}

async function roundTrips(): Promise<void> {
  const works: [string, Work, number][] = [
    ['start()', (endpoint) => McpServerValidator.start({ endpoint }), 13],
    ['core compliance', (endpoint) => checkCompliance({ endpoint }), 6],
    ['validate()', (endpoint) => validate({ endpoint }), 18],
  ]
  for (const [name, start] of Object.entries({ 'SDK 1 stateful': sdk1Stateful, 'SDK 2 dual-era': sdk2Dual })) {
    console.log(`${name}, ${TOOLS} tools, ${DELAY_MS} ms a request`)
    console.log(
      `      baseline, the official client one at a time: ${(await measure(start, officialClient)).trips.toFixed(1)} round trips`,
    )
    for (const [label, work, most] of works) {
      const { trips, inFlight } = await measure(start, work)
      goal(`${label}, round trips`, trips, most)
      goal(`${label}, most in flight`, inFlight, 6)
    }
  }
}

async function growth(): Promise<void> {
  const property = (name: string) => [
    name,
    { type: 'string', description: `The ${name} to look for in the catalogue, spelled as on the cover.` },
  ]
  const inputSchema = {
    type: 'object',
    properties: Object.fromEntries(['title', 'author', 'shelf', 'year', 'topic', 'language'].map(property)),
  }
  let before: { ms: number; heldMiB: number } | undefined
  for (const count of [40, 400, 4000]) {
    const tools = Array.from({ length: count }, (_, index) => tool(`find_${index}`, { inputSchema }))
    const server = await fakeServer({ era: 'dual', sessions: true, tools })
    // A process of its own, with a Worker's heap, so that the server's memory is not counted.
    const flags = [
      '--expose-gc',
      '--max-old-space-size=128',
      '--no-warnings',
      `${import.meta.dirname}/live-child.ts`,
      server.url,
    ]
    const now = JSON.parse((await promisify(execFile)(process.execPath, flags)).stdout)
    await server.close()
    console.log(`validate() of ${now.tools} tools: ${now.ms.toFixed(0)} ms, ${now.heldMiB.toFixed(1)} MiB held`)
    goal('peak heap, MiB', now.peakMiB, 128)
    if (before) goal('time over that of a tenth of the tools', now.ms / before.ms, 12)
    if (before) goal('memory held over that of a tenth of the tools', now.heldMiB / before.heldMiB, 12)
    before = now
  }
}

export default async function live(): Promise<void> {
  await roundTrips()
  await growth()
}
