import { createHash } from 'node:crypto'
import { groupsOf, MAX_GROUP } from '../lib/monitor/dispatch/groups.ts'

/** What one routine check and one idle tick were measured to use. */
export interface Usage {
  cpuMs: number
  kv: { check: KvOperations; tick: KvOperations }
  /** With the commands inside scripts, which Upstash bills too. */
  redisCommands: { check: number; tick: number }
  redisBytes: number
  /** Of one monitor with a full history of checks. */
  storedBytes: number
}

/** Lists and deletes cost what writes do. */
export interface KvOperations {
  reads: number
  writes: number
}

const INTERVAL_SECONDS = 300
const DAYS = 30
const TICKS = DAYS * 1440
const GB = 1e9

// US dollars a month. docs/reference/scaling.md gives the sources and their dates.
const WORKERS = { base: 5, requests: [10e6, 0.3e-6], cpuMs: [30e6, 0.02e-6] } as const
const KV = { reads: [10e6, 0.5e-6], writes: [1e6, 5e-6] } as const
const REDIS = { commands: [0, 0.2e-5], storedGb: [1, 0.25], trafficGb: [200, 0.03] } as const
const REDIS_PLANS = [
  { name: '250 MB', price: 10, storedGb: 0.25, trafficGb: 50 },
  { name: '1 GB', price: 20, storedGb: 1, trafficGb: 100 },
  { name: '5 GB', price: 100, storedGb: 5, trafficGb: 500 },
  { name: '10 GB', price: 200, storedGb: 10, trafficGb: 1000 },
  { name: '50 GB', price: 400, storedGb: 50, trafficGb: 5000 },
  { name: '100 GB', price: 800, storedGb: 100, trafficGb: 10_000 },
]
const QSTASH_MESSAGE = 1e-5
const QSTASH_PLANS = [
  { name: '1M', price: 180, messagesADay: 1e6 },
  { name: '10M', price: 420, messagesADay: 10e6 },
]

interface Bill {
  name: string
  price: number
}

function metered(used: number, [included, each]: readonly [number, number]): number {
  return Math.max(0, used - included) * each
}

function cheapest(byUse: number, plans: Bill[]): Bill {
  return plans.reduce((best, plan) => (plan.price < best.price ? plan : best), { name: 'by use', price: byUse })
}

const figure = (value: number, digits = 0): string => value.toLocaleString('en-US', { maximumFractionDigits: digits })
const dollars = ({ name, price }: Bill): string => `$${figure(price)}${name && ` (${name})`}`

function kvBill({ kv }: Usage, checks: number): Bill & { use: string } {
  const [reads, writes] = (['reads', 'writes'] as const).map((kind) => kv.check[kind] * checks + kv.tick[kind] * TICKS)
  const use = `${figure(reads / 1e6, 1)} M reads, ${figure(writes / 1e6, 1)} M writes and lists`
  return { name: '', price: metered(reads, KV.reads) + metered(writes, KV.writes), use }
}

function redisBill(usage: Usage, checks: number, monitors: number): Bill & { use: string } {
  const commands = usage.redisCommands.check * checks + usage.redisCommands.tick * TICKS
  const [trafficGb, storedGb] = [(usage.redisBytes * checks) / GB, (usage.storedBytes * monitors) / GB]
  const byUse =
    metered(commands, REDIS.commands) + metered(storedGb, REDIS.storedGb) + metered(trafficGb, REDIS.trafficGb)
  const plans = REDIS_PLANS.filter((plan) => plan.storedGb >= storedGb && plan.trafficGb >= trafficGb)
  const use = `${figure(commands / 1e6)} M commands, ${figure(trafficGb)} GB sent, ${figure(storedGb, 1)} GB kept`
  return { ...cheapest(byUse, plans), use }
}

/** The messages of one tick, where each monitor has a host of its own. */
function messagesOfTick(monitors: number): number {
  const due = Array.from({ length: (monitors * 60) / INTERVAL_SECONDS }, (_, number) => {
    const host = createHash('sha256').update(String(number)).digest('hex').slice(0, 16)
    return { id: host, host, dueAt: 0, holdSeconds: INTERVAL_SECONDS }
  })
  return groupsOf(due, { monitors, size: MAX_GROUP }).length
}

function row(usage: Usage, monitors: number, setup: string): string[] {
  const checks = (monitors * DAYS * 86_400) / INTERVAL_SECONDS
  const messages = setup.includes('QStash') ? messagesOfTick(monitors) * TICKS : 0
  const store = setup === 'KV' ? kvBill(usage, checks) : redisBill(usage, checks, monitors)
  const plans = QSTASH_PLANS.filter(({ messagesADay }) => messagesADay >= messages / DAYS)
  const qstash = cheapest(messages * QSTASH_MESSAGE, plans)
  const workers =
    WORKERS.base + metered(TICKS + messages, WORKERS.requests) + metered(usage.cpuMs * checks, WORKERS.cpuMs)
  return [
    figure(monitors),
    setup,
    figure(monitors / INTERVAL_SECONDS, 1),
    store.use,
    `$${figure(workers)}`,
    dollars(store),
    messages ? `${dollars(qstash)} for ${figure(messages / 1e6, 1)} M` : 'none',
    `$${figure(Math.round(workers) + Math.round(store.price) + Math.round(qstash.price))}`,
  ]
}

/** The dollars a month for so many monitors, on Redis and QStash. */
export function totalFor(usage: Usage, monitors: number): number {
  return Number(row(usage, monitors, 'Redis, QStash').at(-1).replace(/\D/g, ''))
}

/** The table of docs/reference/scaling.md: a month at the default interval, on the cheapest paid plans that fit. */
export function costTable(usage: Usage): string {
  const head = ['Monitors', 'Setup', 'Checks a second', 'Use of the store', 'Workers', 'Store', 'QStash', 'Total']
  return [
    head,
    head.map(() => '---'),
    row(usage, 50, 'KV'),
    row(usage, 1000, 'Redis'),
    ...[1000, 10_000, 100_000].map((monitors) => row(usage, monitors, 'Redis, QStash')),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n')
}
