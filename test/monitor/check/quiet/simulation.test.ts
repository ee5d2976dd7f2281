import { expect, it } from 'vitest'
import { KINDS, simulate } from './simulation.ts'

it('a week of each restless kind gives few events, and every planted change', { timeout: 180_000 }, async () => {
  for (const result of await simulate(Object.keys(KINDS).length, 7200)) {
    const about = `${result.kind}: ${result.story.join(', ')}`
    expect.soft(result, about).toMatchObject({ missed: [], settled: Number(result.shouldSettle), otherEvents: 0 })
    expect.soft(result.noise, about).toBeLessThanOrEqual(/steady|flapping/.test(result.kind) ? 0 : 3)
    expect.soft(result.outages, about).toBe(result.kind === 'flapping' ? 2 : 0)
  }
})
