import { expect, it } from 'vitest'
import { DAY_MS } from '../../../lib/base/time.ts'
import { percentile, withLatency } from '../../../lib/monitor/history/latency.ts'
import { addChecks, recentUptime, storedDayOf } from '../../../lib/monitor/history/totals.ts'
import type { CheckRecord } from '../../../lib/monitor/records.ts'
import { seeded } from '../../support/seeded.ts'

const checkAt = (day: number, fields = {}) =>
  ({ at: new Date(day * DAY_MS).toISOString(), state: 'up', latencyMs: 100, ...fields }) as CheckRecord

it('gives percentiles within 10% of the true ones', () => {
  const random = seeded(17)
  for (let round = 0; round < 100; round++) {
    const values = Array.from({ length: 1 + Math.floor(random() * 300) }, () => Math.floor(30_000 ** random()) - 1)
    const histogram = values.reduce((text, ms) => withLatency(text, ms), '')
    for (const share of [0.5, 0.95]) {
      const exact = values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]
      expect(Math.abs(percentile(histogram, share) - exact)).toBeLessThanOrEqual(exact / 10 + 0.5)
    }
  }
  expect(percentile('', 0.5)).toBeNull()
})

it('fits 300 bytes with a check each minute, and every latency from 1 ms to 30 s', () => {
  const random = seeded(1)
  const checks = Array.from({ length: 8 * 1440 }, (_, n) =>
    checkAt(20_000 + n / 1440, { latencyMs: 30_000 ** random() }),
  )
  expect(JSON.stringify(addChecks(undefined, checks).totals).length).toBeLessThan(300)
})

it('counts degraded as no uptime, and a bot wall as neither', () => {
  const kinds = [{}, { degraded: 'slow' }, { state: 'down', latencyMs: null }, { state: 'blocked' }]
  const { totals } = addChecks(
    undefined,
    kinds.map((fields) => checkAt(5, fields)),
  )
  expect(storedDayOf(totals).slice(0, 5)).toEqual([5, 4, 1, 1, 1])
  expect(recentUptime(totals, 5 * DAY_MS)).toBe(33.33)
})

it('takes the uptime over seven days, with or without checks', () => {
  const { totals, days } = addChecks(undefined, [checkAt(1, { state: 'down' }), checkAt(4), checkAt(3.999)])
  expect([days.length, totals.counts[0]]).toEqual([1, 2])
  expect([4, 7, 8, 10, 11].map((day) => recentUptime(totals, day * DAY_MS))).toEqual([66.66, 66.66, 100, 100, null])
})
