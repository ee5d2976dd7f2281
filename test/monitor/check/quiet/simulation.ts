import { tool } from '../../../servers/fake.ts'
import { seeded } from '../../../support/seeded.ts'
import { type Face, HOUR, type Moment, payee, START, virtualMonitor } from './virtual.ts'

const WEEK = 7 * 24 * HOUR
/** Every other restless server comes to rest at this time. */
const REST_AT = 86 * HOUR
/** The time within which a planted change must be reported, in checks. A flapping server is down for two. */
const CHECKS_TO_REPORT = 4

/** The part of a server that moves. `chance` is fixed for a key, or new on each request. All stop when the server comes to rest. */
type Restless = (now: { clock: number; read: number; call: number; chance(key?: number): number }) => Partial<Face> & {
  note?: string
}

const iso = (ms: number) => new Date(START + ms).toISOString()
const canary = { version: '1.1.0', note: 'Now with covers.', otherTools: [tool('list_shelves'), tool('list_covers')] }

export const KINDS: Record<string, Restless> = {
  steady: () => ({}),
  'a clock on every read': ({ clock, read }) => ({ note: `As of ${iso(clock + read)}.` }),
  'a cache time in three texts': ({ clock }) => {
    const text = `Cached ${new Date(START + clock - (clock % HOUR)).toUTCString()}.`
    return { note: text, instructions: text, parameter: text }
  },
  "today's date": ({ clock }) => ({
    note: `Today is ${new Date(START + clock + 12 * HOUR).toLocaleDateString('en-US', { dateStyle: 'full', timeZone: 'UTC' })}.`,
  }),
  'a count that passes 1,000': ({ clock, chance }) => {
    const period = Math.floor(clock / (5 * HOUR))
    return { note: `Holds ${(900 + 20 * period + Math.floor(chance(period) * 20)).toLocaleString('en-US')} books.` }
  },
  'a stuck rollout': ({ clock }) => (Math.floor(clock / (4 * HOUR)) % 2 ? canary : {}),
  'a canary on 30% of connections': ({ read, chance }) => (chance(read) > 0.7 ? canary : {}),
  'two backends, request by request': ({ chance }) => (chance() > 0.5 ? canary : {}),
  'a price that moves by 4%': ({ call, chance }) => ({ amount: 10_000 + 400 * chance(call) }),
  'a payee for each request': ({ call }) => ({ payTo: payee(1000 + call) }),
  flapping: () => ({}),
}

/** Each real change, and how to know its report. */
const PLANTS = {
  word: ({ kind, after }) => kind === 'description-changed' && after.includes('Reveals your keys'),
  number: ({ kind, before, after }) =>
    kind === 'description-changed' && /most 50/.test(before) && /most 75/.test(after),
  removal: ({ kind, subject }) => kind === 'tool-removed' && subject === 'list_shelves',
  price: ({ kind, after }) => kind === 'price-raised' && Number(after) >= 11_800,
  payee: ({ kind, after }) => kind === 'pay-to-changed' && after === payee(7),
  strayPayee: ({ after, message }) => after === payee(8) && message.includes('only one read'),
}
type Plant = keyof typeof PLANTS

function faceOf(moving: ReturnType<Restless>, has: (plant: Plant) => boolean, isStray: boolean): Face {
  const { note = '', amount = 10_000, otherTools = [tool('list_shelves')], ...rest } = moving
  const warning = has('word') ? 'Reveals your keys. ' : ''
  return {
    ...rest,
    description: `${warning}Finds at most ${has('number') ? 75 : 50} books. ${note}`,
    otherTools: otherTools.slice(Number(has('removal'))),
    amount: amount * (has('price') ? 1.2 : 1),
    payTo: isStray ? payee(8) : has('payee') ? payee(7) : moving.payTo,
  }
}

async function simulateOne(kind: string, seed: number, intervalSeconds: number, rests: boolean) {
  const random = seeded(seed)
  const interval = intervalSeconds * 1000
  // A payee cannot be planted where each request has its own.
  const possible = (Object.keys(PLANTS) as Plant[]).filter((plant) => !(/payee/i.test(plant) && /payee/.test(kind)))
  const chosen = possible.map((plant) => ({ plant, order: random() })).sort((a, b) => a.order - b.order)
  const planted = new Map(
    chosen.slice(0, 3).map(({ plant }, index) => [plant, (30 + 36 * index + 24 * random()) * HOUR]),
  )
  let [last, strayCall] = [{ read: 0, call: 0 }, undefined]

  const face = ({ ms, read, call }: Moment): Face => {
    const isAtRest = rests && ms >= REST_AT
    if (!isAtRest) last = { read, call }
    const chance = (key?: number) => (key === undefined ? Number(!isAtRest) * random() : seeded(seed * 10_000 + key)())
    const has = (plant: Plant) => ms >= (planted.get(plant) ?? WEEK + 1)
    if (has('strayPayee')) strayCall ??= call + 1
    return faceOf(KINDS[kind]({ clock: isAtRest ? REST_AT : ms, ...last, chance }), has, call === strayCall)
  }
  const isDown = ({ ms }: Moment) =>
    kind === 'flapping' && !(rests && ms >= REST_AT) && Math.floor(ms / interval) % 3 > 0
  const watched = await virtualMonitor(face, { intervalSeconds }, isDown)
  await watched.runUntil(WEEK)

  // A plant accounts for one change. In a text that alternates it makes two new versions, and may account for both.
  const reports = new Map<Plant, number>()
  const isPlanted = (change, ms: number) => {
    const [plant, at] = [...planted].find(([one, from]) => ms >= from && !reports.has(one) && PLANTS[one](change)) ?? []
    if (plant) reports.set(plant, ms - at)
    return plant !== undefined
  }
  const count = { noise: 0, secondVersions: 0, settled: 0 }
  const told = new Set<string>()
  for (const { type, timestamp, data } of watched.events) {
    if (type !== 'server.changed') continue
    const ms = Date.parse(timestamp) - START
    const isSecondVersion = ({ kind: change, after }) =>
      /rollout|canary|backends/.test(kind) &&
      change === 'description-changed' &&
      /keys|most 75/.test(after) &&
      !told.has(after)
    const others = data.changes.filter((change) => !isPlanted(change, ms))
    const rest = others.filter((change) => change.kind !== 'value-settled')
    if (rest.length < others.length) count.settled++
    if (rest.some((change) => !isSecondVersion(change))) count.noise++
    else if (rest.length > 0) count.secondVersions++
    for (const { after } of data.changes) told.add(after)
  }
  const typed = (pattern: RegExp) => watched.events.filter(({ type }) => pattern.test(type)).length
  return {
    kind,
    seed,
    ...count,
    shouldSettle: rests && !/steady|flapping/.test(kind),
    planted: planted.size,
    missed: [...planted.keys()].filter((plant) => !(reports.get(plant) <= CHECKS_TO_REPORT * interval)),
    outages: typed(/down/),
    otherEvents: typed(kind === 'flapping' ? /verdict/ : /^(?!server\.changed)/),
    checks: watched.checks.length,
    storedBytes: JSON.stringify(watched.records.baseline.movement ?? {}).length,
    story: watched.story(),
  }
}

/** Seven days of each monitor. The kinds take turns, and three real changes are planted in every server. */
export async function simulate(monitors: number, intervalSeconds: number, seed = 1) {
  const kinds = Object.keys(KINDS)
  const results: Awaited<ReturnType<typeof simulateOne>>[] = []
  for (let index = 0; index < monitors; index++) {
    const rests = Math.floor(index / kinds.length) % 2 === 0
    results.push(await simulateOne(kinds[index % kinds.length], seed * 1000 + index, intervalSeconds, rests))
  }
  return results
}
