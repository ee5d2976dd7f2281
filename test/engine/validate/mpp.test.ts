import { randomUUID } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { compare } from '../../../lib/compare/index.ts'
import { toolRows } from '../../../lib/format/overview.ts'
import { validate } from '../../../lib/index.ts'
import { watch } from '../../monitor/instance.ts'
import { paymentRequired, plain, rpcError, rpcResult } from '../../servers/fake.ts'
import { codesOf, fake } from '../../support/servers.ts'

const DAY = 86_400
const REQUEST = { amount: '50', currency: 'usd', recipient: 'acct_1' }
const PRICE = '50 atomic units of usd on mpp:stripe'

/** As mppx sends it. */
const dataOf = (request = REQUEST) => ({
  httpStatus: 402,
  challenges: [{ id: randomUUID(), realm: 'example.com', method: 'stripe', intent: 'charge', request }],
})
const asError = (seen, request) => rpcError(seen, -32042, 'Payment Required', 200, dataOf(request))
const asHeader = () => {
  const request = Buffer.from(JSON.stringify(REQUEST)).toString('base64url')
  const challenge = `Payment id="${randomUUID()}", method="stripe", intent="charge", request="${request}"`
  return plain(402, { title: 'Payment Required' }, { 'www-authenticate': challenge })
}
const charging = (answer) => ({ bend: (seen) => seen.params?.name === 'list_shelves' && answer(seen) })

describe('a tool that charges through MPP', () => {
  it.each([
    ['error -32042', asError],
    [
      '_meta',
      (seen) =>
        rpcResult(seen, { content: [], isError: true, _meta: { 'org.paymentauth/payment-required': dataOf() } }),
    ],
    ['HTTP 402', asHeader],
  ])('is paid, but not x402, when it says so in %s', async (_name, answer) => {
    const report = await validate({ endpoint: (await fake(charging(answer))).url })
    expect(report).toMatchObject({
      verdict: 'pass',
      categories: { supportsX402: false },
      coverage: { inconclusive: [] },
      entries: { x402: { restrictedCalls: [], paymentOptions: [] } },
      mpp: { list_shelves: { options: [{ price: PRICE, payTo: 'acct_1' }] } },
    })
    expect(codesOf(report).filter((code) => /^(PAY|PRB)/.test(code))).toEqual(['PRB-015'])
    expect(toolRows(report)[0]).toMatchObject({ name: 'list_shelves', kind: 'paid', lines: [`${PRICE} to acct_1`] })
  })

  it('is an x402 tool if it takes both', async () => {
    const both = (seen) => rpcError(seen, -32042, 'Pay', 200, { ...dataOf(), x402: paymentRequired() })
    const report = await validate({ endpoint: (await fake(charging(both))).url })
    expect([report.categories.supportsX402, report.mpp]).toEqual([true, undefined])
  })

  it.each([asError, asHeader])('may be the whole endpoint', async (bend) => {
    const report = await validate({ endpoint: (await fake({ bend: (seen) => bend(seen) })).url })
    expect(report).toMatchObject({
      state: 'payment-required',
      verdict: 'unknown',
      mpp: { '*': { options: [{ price: PRICE }] } },
    })
  })

  it('is now-paid in a comparison, and then no change', async () => {
    let request: object | undefined
    const { url: endpoint } = await fake(charging((seen) => request && asError(seen, request)))
    const free = await validate({ endpoint })
    request = REQUEST
    const [paid, again] = [await validate({ endpoint }), await validate({ endpoint })]
    const kinds = (before, after) => compare({ before, after }).changes.map(({ kind }) => kind)
    expect([kinds(free, paid), kinds(paid, again), kinds(paid, free)]).toEqual([['now-paid'], [], ['now-free']])
  })

  it('is watched by a monitor like any paid tool', async () => {
    let request: object | undefined
    const { tick, ticks, story } = await watch(charging((seen) => request && asError(seen, request)))
    request = REQUEST
    await tick(DAY)
    await ticks(3)
    expect(story()).toEqual(['now-paid'])
    request = { ...REQUEST, recipient: 'acct_2' }
    await ticks(2)
    request = undefined
    await ticks(3)
    expect(story()).toEqual(['now-paid', 'pay-to-changed', 'now-free'])
  }, 60_000)
})
