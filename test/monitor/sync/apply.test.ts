import { expect, it } from 'vitest'
import { applyPlan } from '../../../cli/sync/apply.ts'

it('ends the running step when it is interrupted, keeps its token, and takes no other', async () => {
  const interruption = new AbortController()
  const plan = ['a', 'b'].map((key) => ({
    step: { action: 'create', key, outcome: 'planned' },
    request: ['POST', '/v1/monitors'],
  }))
  const call = async () => {
    interruption.abort()
    return { id: 'mon_1', token: 'mlt_1', webhooks: [] }
  }
  expect(await applyPlan(call, plan, { interruption: interruption.signal, passesRefusals: false })).toMatchObject([
    { key: 'a', outcome: 'done', token: 'mlt_1' },
    { key: 'b', outcome: 'planned' },
  ])
})
