import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { readScanFile } from '../cli/scan/file.ts'
import { thousands } from '../lib/base/text.ts'
import { bundlePackage, ROOT } from '../scripts/bundle.ts'
import { goal } from './measure.ts'
import { startFleet } from './scan-fleet.ts'

const CORPUS = join(ROOT, '../shared/corpus/popular')
/** As in `SCAN_LISTINGS=500 npm run bench -- scan`. */
const COUNTS = (process.env.SCAN_LISTINGS ?? '2000,16000').split(',').map(Number)
const MAX_RUN_MS = 900_000

/** Pages through the registry, and 64 at a time shakes hands, lists and parses. */
const BARE_LOOP = `
  const urls = []
  for (let cursor = ''; cursor !== undefined; ) {
    const page = await (await fetch(process.argv[1] + '/v0.1/servers?limit=100&cursor=' + cursor)).json()
    urls.push(...page.servers.map(({ server }) => server.remotes[0].url).filter((url) => !url.includes('{')))
    cursor = page.metadata.nextCursor
  }
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' }
  async function post(url, message) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message })
    const response = await fetch(url, { method: 'POST', headers, body, signal: AbortSignal.timeout(10000) })
    const text = await response.text()
    if (!response.ok) throw new Error(response.status)
    return text && JSON.parse(text)
  }
  async function look(url) {
    const clientInfo = { name: 'baseline', version: '1.0.0' }
    await post(url, { id: 0, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } })
    await post(url, { method: 'notifications/initialized' })
    await post(url, { id: 1, method: 'tools/list' })
  }
  await Promise.all(Array.from({ length: 64 }, async () => {
    while (urls.length > 0) await look(urls.pop()).catch(() => {})
  }))`

/** `maxRSS` would not do for the peak, since a process inherits its parent's. */
const REPORT_USAGE = `
  import { readFileSync } from 'node:fs'
  const peakKib = () => Number(readFileSync('/proc/self/status', 'utf8').match(/VmHWM:\\s*(\\d+)/)[1])
  process.on('exit', () => console.error(JSON.stringify({ ...process.cpuUsage(), peakKib: peakKib() })))`

async function measureNode(args: string[]): Promise<{ cpu: number; wall: number; mib: number }> {
  const start = performance.now()
  const { stderr } = await promisify(execFile)(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`, ...args],
    {
      timeout: MAX_RUN_MS,
    },
  )
  const { user, system, peakKib } = JSON.parse(stderr.trim().split('\n').at(-1) as string)
  return { cpu: (user + system) / 1e6, wall: (performance.now() - start) / 1000, mib: peakKib / 1024 }
}

async function measureFleet(count: number, dist: string): Promise<void> {
  const fleet = await startFleet(count, CORPUS)
  try {
    const bare = await measureNode(['--input-type=module', '-e', BARE_LOOP, fleet.registry])
    const bareRequests = fleet.takeStats().requests
    const out = join(dist, `${count}.jsonl`)
    const ours = await measureNode([join(dist, 'cli.js'), 'scan', fleet.registry, '--out', out, '--allow-private'])
    const { requests, mostInFlight, otherRequests } = fleet.takeStats()
    const right = new Set<string>()
    let lines = 0
    await readScanFile(out, ({ name, state }) => {
      lines++
      if (state === fleet.expectedState(name)) right.add(name)
    })
    console.log(
      `${thousands(count)} listings: ${ours.wall.toFixed(0)} s and ${thousands(requests)} requests. The bare loop sent ${thousands(bareRequests)}, and took ${bare.mib.toFixed(0)} MiB`,
    )
    goal('wrong, missing or repeated lines', Math.max(count, lines) - right.size, 0)
    goal('most requests in flight to one host', mostInFlight, 2)
    goal('tool calls, and other requests besides the handshake and the lists', otherRequests, 0)
    goal(`CPU, ${ours.cpu.toFixed(1)} s, against the bare loop's ${bare.cpu.toFixed(1)} s`, ours.cpu / bare.cpu, 2.5)
    goal('peak memory in MiB', ours.mib, 300)
  } finally {
    fleet.close()
  }
}

export default async function (): Promise<void> {
  if (!existsSync(CORPUS)) return console.log(`SKIPPED: ${CORPUS} is absent`)
  if (process.platform !== 'linux') return console.log('SKIPPED: only Linux answers on every 127.x address')
  const dist = await mkdtemp(join(tmpdir(), 'mcp-lookout-'))
  try {
    await bundlePackage(dist)
    for (const count of COUNTS) await measureFleet(count, dist)
  } finally {
    await rm(dist, { recursive: true, force: true })
  }
}
