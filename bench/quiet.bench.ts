import { groupBy } from '../lib/base/collections.ts'
import { simulate } from '../test/monitor/check/quiet/simulation.ts'
import { goal } from './measure.ts'

const MONITORS = 200
const INTERVAL_SECONDS = 7200

type Results = Awaited<ReturnType<typeof simulate>>
type Figure = (result: Results[number]) => number

const most = (results: Results, figure: Figure): number => Math.max(...results.map(figure))
const total = (results: Results, figure: Figure): number => results.reduce((sum, result) => sum + figure(result), 0)

/** What a week of restless servers sends. These are counts from one seed, and the same on any machine. */
export default async function quietBench(): Promise<void> {
  const all = await simulate(MONITORS, INTERVAL_SECONDS)
  const seconds = Math.round(process.cpuUsage().user / 1e6)
  console.log(`      ${MONITORS} monitors, ${total(all, ({ checks }) => checks)} checks, ${seconds} s of CPU`)
  for (const [kind, own] of groupBy(all, (result) => result.kind)) {
    const reported = total(own, ({ planted, missed }) => planted - missed.length)
    console.log(
      `      ${kind}: ${own.length} servers, ${reported} of ${total(own, ({ planted }) => planted)} planted changes,`,
      `at most ${most(own, ({ noise }) => noise)} other events, ${total(own, ({ settled }) => settled)} settled,`,
      `${total(own, ({ secondVersions }) => secondVersions)} second versions`,
    )
  }
  const calm = all.filter(({ kind }) => kind === 'steady' || kind === 'flapping')
  const goals: [string, number, number][] = [
    ['planted changes that were not reported in time', total(all, ({ missed }) => missed.length), 0],
    ['change events of one restless server', most(all, ({ noise }) => noise), 3],
    ['change events of steady and flapping servers', total(calm, ({ noise }) => noise), 0],
    ['settling events too many or too few', total(all, (one) => Math.abs(one.settled - Number(one.shouldSettle))), 0],
    ['outages reported of one flapping server', most(all, ({ outages }) => outages), 2],
    ['events of any other type', total(all, ({ otherEvents }) => otherEvents), 0],
    ['bytes that one monitor keeps of what moves', most(all, ({ storedBytes }) => storedBytes), 8192],
  ]
  for (const one of goals) goal(...one)
}
