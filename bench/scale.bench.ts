import { createHash } from 'node:crypto'
import { LOCAL_DEFAULTS } from '../cli/local/variables.ts'
import { runScheduled } from '../cron/scheduled.ts'
import { createApp } from '../functions/app.ts'
import { openService } from '../lib/monitor/instance/open-service.ts'
import { draftMonitor, registerMonitor } from '../lib/monitor/manage.ts'
import { spreadDueAt } from '../lib/monitor/schedule.ts'
import { RETENTION } from '../lib/monitor/store.ts'
import { monitorKeys } from '../lib/monitor/stores/redis/keys.ts'
import { memoryKv } from '../test/monitor/stores/memory-kv.ts'
import { fakeServer, paymentRequired, tool } from '../test/servers/fake.ts'
import { qstashStandIn } from '../test/servers/qstash.ts'
import { type RedisBridge, redisBridge } from '../test/servers/redis.ts'
import { findProgram } from '../test/support/needs.ts'
import { goal } from './measure.ts'
import { costTable, type KvOperations, totalFor, type Usage } from './scale-costs.ts'

/** `SCALE_MONITORS=1000` makes a quicker run. */
const LARGE = Number(process.env.SCALE_MONITORS ?? 10_000)
const SIZES = [LARGE / 10, LARGE]
const HOSTS = 20
const TOOLS = 20
const PAID = 2
const INTERVAL_MS = 300_000
const TICK_MS = 60_000
const QUIET = { log() {}, keepAlive() {} }

type Env = Record<string, unknown>
type Servers = Awaited<ReturnType<typeof fakeServer>>[]

/** One real monitor, checked twice, as the pattern for all. Also gives what a check costs on KV. */
async function takePattern(endpoint: string) {
  const kv = memoryKv()
  const env = { ...LOCAL_DEFAULTS, LOOKOUT_KV: kv }
  const service = openService(env, QUIET)
  const { monitor } = await registerMonitor(service, (await draftMonitor(service, { endpoint })).monitor)
  async function operationsAfter(ms: number): Promise<KvOperations> {
    kv.operations.length = 0
    await runScheduled(env, { ...QUIET, now: () => Date.now() + ms })
    const reads = kv.operations.filter((operation) => operation.startsWith('get')).length
    return { reads, writes: kv.operations.length - reads }
  }
  const [tick, busy] = [await operationsAfter(0), await operationsAfter(INTERVAL_MS)]
  const [{ state }, baseline, [check]] = await Promise.all([
    service.store.load(monitor.id),
    service.store.baseline(monitor.id),
    service.store.checks(monitor.id),
  ])
  const costs = { tick, check: { reads: busy.reads - tick.reads, writes: busy.writes - tick.writes } }
  return { monitor, state, baseline, check, kv: costs }
}

type Pattern = Awaited<ReturnType<typeof takePattern>>

/** For each server, the note that a real check on Redis leaves with a steady monitor. */
async function takeSteady(redis: RedisBridge, env: Env, pattern: Pattern, servers: Servers) {
  const { store } = openService(env, QUIET)
  const ids = servers.map((_, index) => `mon_${String(index).padStart(24, '0')}`)
  for (const [index, id] of ids.entries()) {
    const first = { state: pattern.state, baseline: pattern.baseline, events: [], deliveries: [] }
    await store.create({ ...pattern.monitor, id, endpoint: servers[index].url }, first)
  }
  await runScheduled(env, { ...QUIET, now: () => Date.now() + 2 * INTERVAL_MS })
  const notes = (await Promise.all(ids.map((id) => redis.direct('HGET', monitorKeys(id).record, 'steady')))) as string[]
  await redis.reset()
  return notes.map((note) => note.slice(note.indexOf('{')))
}

/** A fleet that has settled, and had its last tick at `start`. Gives when each monitor is due. */
async function fill(redis: RedisBridge, env: Env, pattern: Pattern, servers: Servers, size: number, start: number) {
  const notes = await takeSteady(redis, env, pattern, servers)
  const { store } = openService(env, QUIET)
  const dueTimes = new Map<string, number>()
  const numbers = Array(size).keys()
  const lane = async (): Promise<void> => {
    for (const number of numbers) {
      const id = `mon_${createHash('sha256').update(String(number)).digest('hex').slice(0, 24)}`
      const monitor = { ...pattern.monitor, id, endpoint: servers[number % HOSTS].url }
      const dueAfter = (checkedAt: number): number => spreadDueAt({ monitor, state: { ...pattern.state, checkedAt } })
      let checkedAt = start - 3 * INTERVAL_MS
      while (dueAfter(checkedAt) <= start) checkedAt = dueAfter(checkedAt)
      const state = { ...pattern.state, checkedAt }
      await store.create(monitor, { state, baseline: pattern.baseline, events: [], deliveries: [] })
      const { record } = monitorKeys(id)
      await redis.direct(
        'HSET',
        record,
        'steady',
        `${await redis.direct('HGET', record, 'stamp')}${notes[number % HOSTS]}`,
      )
      dueTimes.set(id, dueAfter(checkedAt))
    }
  }
  await Promise.all(Array.from({ length: 8 }, lane))
  return dueTimes
}

/** Runs `work` with the clock set to `time`, and gives what it used and the checks that it logged. */
async function measure(redis: RedisBridge, time: number, work: () => Promise<unknown>) {
  const [realNow, realLog] = [Date.now, console.log]
  const lines: { monitorId: string; at: string; kind: string; state: string; events: number }[] = []
  const [runBefore, bytesBefore, cpuBefore] = [await redis.commandsRun(), redis.traffic.bytes, process.cpuUsage()]
  redis.commands.length = 0
  const began = realNow()
  Date.now = () => time + realNow() - began
  console.log = (line: string) => lines.push(JSON.parse(line))
  await work().finally(() => {
    Date.now = realNow
    console.log = realLog
  })
  const { user, system } = process.cpuUsage(cpuBefore)
  const checks = lines.filter(({ state }) => state !== undefined)
  if (checks.some(({ kind, state, events }) => kind !== 'routine' || state !== 'up' || events > 0)) {
    throw new Error('A check was not a quiet, routine one.')
  }
  return {
    checks,
    seconds: (realNow() - began) / 1000,
    sent: redis.commands.length,
    run: (await redis.commandsRun()) - runBefore,
    bytes: redis.traffic.bytes - bytesBefore,
    cpuMs: (user + system) / 1000,
  }
}

type Measured = Awaited<ReturnType<typeof measure>>

function report(label: string, { checks, seconds, sent }: Measured, dueTimes: Map<string, number>, at: number) {
  const due = [...dueTimes.values()].filter((time) => time <= at).length
  const lags = checks.map((check) => Date.parse(check.at) - dueTimes.get(check.monitorId)).sort((a, b) => a - b)
  const [median, worst] = [lags[lags.length >> 1], lags.at(-1)].map((lag) => (lag / 1000).toFixed(0))
  console.log(
    `      ${label}: ${checks.length} of ${due} due checks in ${seconds.toFixed(1)} s,`,
    `${(checks.length / seconds).toFixed(0)} a second; lag ${median} s at the median, ${worst} s at most;`,
    `${(sent / checks.length).toFixed(1)} commands sent for a check`,
  )
}

function holdToGoals(label: string, { checks, run, bytes }: Measured): void {
  goal(`Redis commands for a routine check with those inside scripts, ${label}`, run / checks.length, 6)
  goal(`bytes to and from Redis for a routine check, ${label}`, bytes / checks.length, 2000)
}

async function storedBytes(redis: RedisBridge, id: string, pattern: Pattern): Promise<number> {
  const record = (await redis.direct('HGETALL', monitorKeys(id).record)) as string[]
  return record.join('').length + RETENTION.checks * JSON.stringify(pattern.check).length
}

async function runFleet(redis: RedisBridge, pattern: Pattern, servers: Servers, size: number) {
  const qstash = await qstashStandIn()
  const inProcess = { ...LOCAL_DEFAULTS, ...redis.variables }
  const viaQStash = { ...inProcess, ...qstash.variables, PUBLIC_URL: 'https://lookout.example.com' }
  const app = createApp({ clientAddress: () => 'qstash' })
  qstash.route.send = async (url, init) => app.request(url, init, viaQStash)
  qstash.route.parallelism = HOSTS
  /** A message may send some of its checks on in another. */
  async function deliverAll(): Promise<void> {
    while ((await qstash.flush()).length > 0);
  }
  const start = Date.now() + INTERVAL_MS
  await redis.reset()
  const dueTimes = await fill(redis, inProcess, pattern, servers, size, start)
  const stored = await storedBytes(redis, dueTimes.keys().next().value, pattern)
  console.log(`\n      ${size.toLocaleString('en-US')} monitors`)

  // The first tick loads the scripts.
  await measure(redis, start, () => runScheduled(inProcess))
  const idle = await measure(redis, start, () => runScheduled(inProcess))
  console.log(`      An idle tick: ${idle.sent} commands sent, ${idle.run} run, ${idle.bytes} bytes`)
  const busy = await measure(redis, start + TICK_MS, () => runScheduled(viaQStash).then(deliverAll))
  report('through QStash', busy, dueTimes, start + TICK_MS)
  for (const { monitorId } of busy.checks) dueTimes.delete(monitorId)
  const alone = await measure(redis, start + 2 * TICK_MS, () => runScheduled(inProcess))
  report('in process', alone, dueTimes, start + 2 * TICK_MS)
  await qstash.close()
  return { idle, busy, alone, stored }
}

/** Redis and QStash are local stand-ins, and share this machine with the instance and the servers that it checks. */
export default async function scaleBench(): Promise<void> {
  const program = findProgram('redis-server', 'valkey-server')
  if (!program) return
  const tools = Array.from({ length: TOOLS }, (_, index) => tool(`find_${index}`))
  const paymentRequests = Object.fromEntries(tools.slice(0, PAID).map(({ name }) => [name, paymentRequired()]))
  const servers = await Promise.all(Array.from({ length: HOSTS }, () => fakeServer({ tools, paymentRequests })))
  const redis = await redisBridge(program)
  try {
    const pattern = await takePattern(servers[0].url)
    console.log(`      Monitors of ${HOSTS} hosts with ${TOOLS} tools, of which ${PAID} are paid, every 5 minutes.`)
    console.log('      Lag is from due time to start. With a tick a minute, 30 s at the median is the least possible.')
    const small = await runFleet(redis, pattern, servers, SIZES[0])
    const { idle, busy, alone, stored } = await runFleet(redis, pattern, servers, SIZES[1])
    console.log()
    holdToGoals('through QStash', busy)
    holdToGoals('in process', alone)
    goal('commands of an idle tick, with ten times the monitors', idle.run / small.idle.run, 1)
    goal('bytes of an idle tick, with ten times the monitors', idle.bytes / small.idle.bytes, 1)
    const count = busy.checks.length
    const usage: Usage = {
      cpuMs: busy.cpuMs / count,
      kv: pattern.kv,
      redisCommands: { check: (busy.run - idle.run) / count, tick: idle.run },
      redisBytes: busy.bytes / count,
      storedBytes: stored,
    }
    goal('dollars a month for 10,000 monitors', totalFor(usage, 10_000), 200)
    const rounded = JSON.stringify(usage, (_, value) => (typeof value === 'number' ? Number(value.toFixed(1)) : value))
    console.log(`\nMeasured: ${rounded}\n\n${costTable(usage)}`)
  } finally {
    await Promise.all([redis.stop(), ...servers.map((server) => server.close())])
  }
}
