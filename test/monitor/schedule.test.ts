import fc from 'fast-check'
import { expect, it } from 'vitest'
import { dueAt, spreadDueAt } from '../../lib/monitor/schedule.ts'
import { monitorOf } from './stores/records.ts'

const START = Date.UTC(2026, 0, 1)
const ids = fc.noBias(fc.stringMatching(/^mon_[0-9a-f]{24}$/))
const checked = (checkedAt: number, notBefore = 0) => ({ checkedAt, notBefore, targetVersion: 0 })

/** The minutes of the first hour in which a monitor is checked, each check starting `lateMs` after its tick. */
function minutesOf(id: string, intervalSeconds: number, lateMs = 100) {
  const monitor = monitorOf(0, { id, intervalSeconds })
  let state = checked(START)
  return [...Array(60).keys()].filter((minute) => {
    const now = START + minute * 60_000
    if (spreadDueAt({ monitor, state }) > now) return false
    state = checked(now + lateMs)
    return true
  })
}

it('monitors that were made together end up spread over their interval', () => {
  const lastMinutes = fc.sample(ids, { seed: 1, numRuns: 1000 }).map((id) => minutesOf(id, 300).at(-1))
  const crowds = [55, 56, 57, 58, 59].map((minute) => lastMinutes.filter((last) => last === minute).length)
  expect(Math.min(...crowds)).toBeGreaterThan(150)
})

it('a spread monitor settles on its interval, though its checks start late', () => {
  const property = fc.property(ids, fc.integer({ min: 2, max: 10 }), fc.nat(22_000), (id, minutes, lateMs) => {
    const settled = minutesOf(id, minutes * 60, lateMs).slice(3)
    expect(new Set(settled.slice(1).map((minute, at) => minute - settled[at]))).toEqual(new Set([minutes]))
  })
  fc.assert(property, { seed: 2, numRuns: 500 })
})

it('spreading never delays a check, and keeps to Retry-After', () => {
  const property = fc.property(ids, fc.integer({ min: 1, max: 86_400 }), (id, intervalSeconds) => {
    const monitor = monitorOf(0, { id, intervalSeconds })
    const due = spreadDueAt({ monitor, state: checked(START) })
    expect(due).toBeLessThanOrEqual(START + intervalSeconds * 1000)
    if (intervalSeconds < 120) expect(due).toBe(dueAt(monitor, checked(START)))
    expect(spreadDueAt({ monitor, state: checked(START, START + 1e9) })).toBe(START + 1e9)
  })
  fc.assert(property, { seed: 3 })
})
