import { createHash } from 'node:crypto'
import { LOCAL_DEFAULTS } from '../cli/local/variables.ts'
import { findMonitors } from '../lib/monitor/fleet/find.ts'
import { publicPage } from '../lib/monitor/fleet/public-page.ts'
import { openService } from '../lib/monitor/instance/open-service.ts'
import { draftMonitor, registerMonitor } from '../lib/monitor/manage.ts'
import type { Service } from '../lib/monitor/service.ts'
import { RETENTION } from '../lib/monitor/store.ts'
import { SHARED_KEYS } from '../lib/monitor/stores/redis/keys.ts'
import { monitorView } from '../lib/monitor/view.ts'
import { ENDPOINT, inProcess } from '../test/engine/results/in-process.ts'
import { memoryKv } from '../test/monitor/stores/memory-kv.ts'
import { redisBridge } from '../test/servers/redis.ts'
import { findProgram } from '../test/support/needs.ts'
import { goal } from './measure.ts'

const RUNS = 5
const NOW = Date.now()

/** What a store has been asked so far. */
type Meter = () => Promise<{ operations: number; bytes: number }>
type Open = () => Service

function opener(bindings: object): Open {
  const runtime = { fetch: inProcess('legacy'), now: () => NOW, log() {}, keepAlive() {} }
  return () => openService({ ...LOCAL_DEFAULTS, ...bindings }, runtime)
}

/** Copies of one real monitor, all public. On KV the checks are in the record that a list reads, so it gets them all. */
async function fill(open: Open, size: number, checksEach: number): Promise<void> {
  const source = opener({ LOOKOUT_KV: memoryKv() })()
  const draft = await draftMonitor(source, { endpoint: ENDPOINT, public: true, approval: true })
  const core = await source.store.archive.core((await registerMonitor(source, draft.monitor)).monitor.id)
  const baseline = await source.store.baseline(core.settings.id)
  const numbers = Array(size).keys()
  const lane = async (): Promise<void> => {
    for (const number of numbers) {
      const id = `mon_${createHash('sha256').update(String(number)).digest('hex').slice(0, 24)}`
      const settings = { ...core.settings, id, name: `Server ${number}`, tags: ['prod', `team-${number % 40}`] }
      const { store } = open()
      if (checksEach > 0)
        await store.archive.restoreCore({ ...core, settings, checks: Array(checksEach).fill(core.checks[0]) })
      else
        await store.create(settings, {
          state: core.state,
          baseline: number ? undefined : baseline,
          events: [],
          deliveries: [],
        })
    }
  }
  await Promise.all(Array.from({ length: 8 }, lane))
}

/** The median of a few runs by their CPU time, after one to warm up. `prepare` is not counted. */
async function measure(
  label: string,
  meter: Meter,
  work: () => Promise<unknown>,
  prepare = async (): Promise<unknown> => 0,
) {
  const runs = []
  for (let run = 0; run <= RUNS; run++) {
    await prepare()
    const [before, cpuBefore] = [await meter(), process.cpuUsage()]
    await work()
    const [{ user, system }, after] = [process.cpuUsage(cpuBefore), await meter()]
    runs.push({
      ms: (user + system) / 1000,
      operations: after.operations - before.operations,
      bytes: after.bytes - before.bytes,
    })
  }
  const median = runs.slice(1).sort((a, b) => a.ms - b.ms)[RUNS >> 1]
  const moved = median.bytes > 0 ? `, ${(median.bytes / 1000).toFixed(0)} kB` : ''
  console.log(`      ${label}: ${median.ms.toFixed(0)} ms of CPU, ${median.operations} operations${moved}`)
  return median
}

const dashboard = (open: Open, q?: string) => () => findMonitors(open(), { order: 'worst', limit: 50, q })
const status = (open: Open) => () => publicPage(open(), 0, (stored) => monitorView(stored, NOW).status)
const uncachedStatus = (open: Open) => () => findMonitors(open(), { public: true, order: 'worst', limit: 100 })

async function onRedis(program: string): Promise<void> {
  const redis = await redisBridge(program)
  try {
    const open = opener(redis.variables)
    await fill(open, 10_000, 0)
    const meter: Meter = async () => ({ operations: await redis.commandsRun(), bytes: redis.traffic.bytes })
    const forget = () => redis.direct('DEL', SHARED_KEYS.listingChanges)
    const { monitor } = (await open().store.list({ limit: 1 })).monitors[0]
    const edit = () => open().store.update(monitor)
    console.log('      10,000 monitors on Redis. The CPU time includes the bridge to it.')
    const whole = await measure('Baseline: /monitors, reading the whole index', meter, dashboard(open), forget)
    const page = await measure('/monitors, after an edit', meter, dashboard(open), edit)
    await measure('A search with one match', meter, dashboard(open, 'server 4242'))
    const wholeStatus = await measure('Baseline: /status, reading the whole index', meter, uncachedStatus(open), forget)
    const view = await measure('/status', meter, status(open))
    goal('CPU of /monitors, in percent of its baseline', (100 * page.ms) / whole.ms, 50)
    goal('bytes of /monitors, in percent of its baseline', (100 * page.bytes) / whole.bytes, 10)
    goal('CPU of /status, in percent of its baseline', (100 * view.ms) / wholeStatus.ms, 10)
    goal('commands of /status', view.operations, 2)
  } finally {
    await redis.stop()
  }
}

async function onKv(): Promise<void> {
  const kv = memoryKv()
  const open = opener({ LOOKOUT_KV: kv })
  const size = open().store.capacity
  await fill(open, size, RETENTION.checks)
  const meter: Meter = async () => ({ operations: kv.operations.length, bytes: 0 })
  console.log(`\n      ${size} monitors on KV, each with ${RETENTION.checks} checks`)
  await measure('/monitors', meter, dashboard(open))
  const whole = await measure('Baseline: /status, reading its monitors', meter, uncachedStatus(open))
  const view = await measure('/status', meter, status(open))
  goal('CPU of /status, in percent of its baseline', (100 * view.ms) / whole.ms, 25)
  goal('KV operations of /status', view.operations, 2)
}

/** What the two lists of monitors cost on a full instance, without drawing their 50 or 100 rows. */
export default async function fleetBench(): Promise<void> {
  const program = findProgram('redis-server', 'valkey-server')
  if (program) await onRedis(program)
  await onKv()
}
