import { LOCAL_DEFAULTS } from '../../../../cli/local/variables.ts'
import { snapshotIdentity } from '../../../../lib/monitor/check/quiet/identity.ts'
import { emptyBaseline, needsFullCheck, runCheck, stateFor } from '../../../../lib/monitor/check/run.ts'
import { openService } from '../../../../lib/monitor/instance/open-service.ts'
import { draftMonitor } from '../../../../lib/monitor/manage.ts'
import { dueAt } from '../../../../lib/monitor/schedule.ts'
import { ENDPOINT, inProcess } from '../../../engine/results/in-process.ts'
import { paymentRequired, tool } from '../../../servers/fake.ts'
import { memoryKv } from '../../stores/memory-kv.ts'

export const HOUR = 3_600_000
export const START = Date.UTC(2026, 8, 27)
export const payee = (number: number) => `0x${String(number).padStart(40, '2')}`

/** What a server shows to one request. Its tool `find_book` is paid. */
export interface Face {
  description?: string
  parameter?: string
  instructions?: string
  version?: string
  otherTools?: object[]
  amount?: number
  payTo?: string
}

/** The time since the start, and how many reads and paid calls there have been. */
export interface Moment {
  ms: number
  read: number
  call: number
}

function serverOf(faceNow: () => Face, moment: Moment): typeof fetch {
  const reply = (result: object) => ({ jsonrpc: '2.0', id: 0, result })
  return inProcess('legacy', {
    initialize() {
      moment.read++
      const { version = '1.0.0', instructions } = faceNow()
      const serverInfo = { name: 'books', version }
      return reply({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo, instructions })
    },
    'tools/list'() {
      const { description = 'Finds a book.', parameter = 'Its title.', otherTools = [tool('list_shelves')] } = faceNow()
      const inputSchema = { type: 'object', properties: { title: { type: 'string', description: parameter } } }
      return reply({ tools: [tool('find_book', { description, inputSchema }), ...otherTools] })
    },
    'tools/call'({ name }) {
      if (name !== 'find_book') return reply({ content: [{ type: 'text', text: 'Done.' }] })
      moment.call++
      const { amount = 10_000, payTo = payee(0) } = faceNow()
      const owed = paymentRequired({ amount: String(Math.round(amount)), payTo })
      return reply({ isError: true, structuredContent: owed, content: [{ type: 'text', text: JSON.stringify(owed) }] })
    },
  })
}

/** One monitor on a virtual clock. The real check reads a server that is a `fetch`, and its records pass through JSON. */
export async function virtualMonitor(face: (moment: Moment) => Face, settings = {}, isDown = (_: Moment) => false) {
  const moment = { ms: 0, read: 0, call: 0 }
  const serve = serverOf(() => face(moment), moment)
  const fetch = async (url: string, init: RequestInit) =>
    isDown(moment) ? new Response('Bad gateway', { status: 502 }) : serve(url, init)
  const runtime = { fetch, now: () => START + moment.ms, log() {}, keepAlive() {} }
  const open = () => openService({ ...LOCAL_DEFAULTS, LOOKOUT_KV: memoryKv() }, runtime)
  const { monitor } = await draftMonitor(open(), { endpoint: ENDPOINT, ...settings })
  const records = { monitor, baseline: emptyBaseline(monitor), state: stateFor(monitor, undefined) }
  const [events, checks] = [[], []]

  async function check() {
    const { outcome } = await runCheck(open(), records, { full: needsFullCheck(records, START + moment.ms) })
    const { state, baseline = records.baseline } = outcome
    Object.assign(records, JSON.parse(JSON.stringify({ state, baseline })))
    events.push(...outcome.events)
    checks.push({ ...outcome.check, wroteBaseline: outcome.baseline !== undefined })
  }
  await check()

  // The schedule's slack is for a tick that comes a little early, which this clock never does.
  const nextAt = () => Math.ceil((dueAt(monitor, records.state) - START) / 60_000) * 60_000
  async function run(count: number) {
    for (let done = 0; done < count; done++) {
      moment.ms = nextAt()
      await check()
    }
  }
  const changes = () => events.filter(({ type }) => type === 'server.changed').map(({ data }) => data.changes)
  return {
    records,
    moment,
    events,
    checks,
    changes,
    run,
    async runUntil(ms: number) {
      while (nextAt() <= ms) await run(1)
    },
    /** Each change event, as the kinds of its changes. */
    story: () => changes().map((list) => list.map(({ kind }) => kind).join('+')),
    identity: () => snapshotIdentity({ ...records.baseline, report: records.baseline.report }, monitor),
  }
}
