import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { compare } from '../../lib/compare/index.ts'
import { validate } from '../../lib/engine/validate.ts'
import { fakeServer, paymentRequired } from '../servers/fake.ts'
import { BASE, kindsOf, SELLER } from './snapshots.ts'

const [exact] = paymentRequired().accepts
const upto = { ...exact, scheme: 'upto', amount: '50000' }

let server: Awaited<ReturnType<typeof fakeServer>>
let before: Awaited<ReturnType<typeof validate>>

function reportOf(...accepts) {
  server.config.paymentRequests = { find_book: paymentRequired({}, { accepts }) }
  return validate({ endpoint: server.url })
}

function edited(edit) {
  const report = structuredClone(before)
  edit(report.entries.x402.perTool)
  return report
}

beforeAll(async () => {
  server = await fakeServer()
  before = await reportOf(exact, upto)
})
afterAll(() => server.close())

describe('reports of a server with two offers on one network', () => {
  it('do not differ when the offers swap places', async () => {
    expect(compare({ before, after: await reportOf(upto, exact) }).changes).toEqual([])
  })

  it('differ in the second offer alone', async () => {
    const after = await reportOf(exact, { ...upto, payTo: SELLER })
    expect(kindsOf(compare({ before, after }))).toEqual(['pay-to-changed'])
  })

  it.each([
    [
      (paymentRequests) => Object.assign(paymentRequests.find_book.byNetwork[BASE], { payTo: SELLER }),
      'pay-to-changed',
      'pay-to-changed',
    ],
    [
      (paymentRequests) => Object.assign(paymentRequests.find_book.byNetwork[BASE], { amount: '1' }),
      'price-lowered',
      'price-raised',
    ],
    [
      (paymentRequests) => Object.assign(paymentRequests.find_book.options[0], { amount: '1' }),
      'price-lowered',
      'price-raised',
    ],
    [
      (paymentRequests) => delete paymentRequests.find_book.byNetwork[BASE],
      'payment-network-removed',
      'payment-network-added',
    ],
    [(paymentRequests) => delete paymentRequests.find_book, 'now-free', 'now-paid'],
  ])('show an edit by hand of one copy of the payment request (%#)', (edit, kind, reversed) => {
    expect(kindsOf(compare({ before, after: edited(edit) }))).toEqual([kind])
    expect(kindsOf(compare({ before: edited(edit), after: before }))).toEqual([reversed])
  })

  it('equal a snapshot that records one offer of each network', () => {
    const summary = edited((paymentRequests) => delete paymentRequests.find_book.options)
    expect(compare({ before, after: summary }).changes).toEqual([])
    expect(compare({ before: summary, after: before }).changes).toEqual([])
  })
})
