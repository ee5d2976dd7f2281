import { LOCAL_DEFAULTS } from '../cli/local/variables.ts'
import { runScheduled } from '../cron/scheduled.ts'
import { openService } from '../lib/monitor/instance/open-service.ts'
import { draftMonitor, registerMonitor } from '../lib/monitor/manage.ts'
import { memoryKv } from '../test/monitor/stores/memory-kv.ts'
import { fakeServer, paymentRequired, tool } from '../test/servers/fake.ts'
import { goal } from './measure.ts'

const TOOLS = 20
const PAID = 2

function tally(operations: string[]): string {
  const count = (verb: string): number => operations.filter((operation) => operation.startsWith(verb)).length
  return ['get', 'put', 'list', 'delete'].map((verb) => `${count(verb)} ${verb}`).join(', ')
}

/** What one monitor costs its server and the store. These are counts, and the same on any machine. */
export default async function monitorBench(): Promise<void> {
  const tools = Array.from({ length: TOOLS }, (_, index) => tool(`find_${index}`))
  const paymentRequests = Object.fromEntries(tools.slice(0, PAID).map(({ name }) => [name, paymentRequired()]))
  const server = await fakeServer({ tools, paymentRequests })
  const kv = memoryKv()
  const env = { ...LOCAL_DEFAULTS, LOOKOUT_KV: kv }
  let now = Date.now()
  const host = { now: () => now, log() {}, keepAlive() {} }
  const service = openService(env, host)
  await registerMonitor(service, (await draftMonitor(service, { endpoint: server.url })).monitor)

  const tickAfter = async (label: string, seconds: number): Promise<{ requests: number; operations: number }> => {
    now += seconds * 1000
    server.log.length = 0
    kv.operations.length = 0
    await runScheduled(env, host)
    console.log(`      ${label}: ${server.log.length} requests; KV: ${tally(kv.operations)}`)
    return { requests: server.log.length, operations: kv.operations.length }
  }
  console.log(`      One monitor, of a server with ${TOOLS} tools of which ${PAID} are paid`)
  const idle = await tickAfter('An idle tick', 0)
  const routine = await tickAfter('A tick with one routine check', 300)
  await tickAfter('A tick with one full check', 86_400)
  await server.close()
  goal('requests of one routine check', routine.requests, 5 + PAID)
  goal('KV operations of one routine check', routine.operations - idle.operations, 7)
}
