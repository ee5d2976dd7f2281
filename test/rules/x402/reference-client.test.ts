import { x402Client } from '@x402/core/client'
import { PaymentRequiredSchema } from '@x402/core/schemas'
import {
  AuthCaptureEvmScheme,
  BatchSettlementEvmScheme,
  DEFAULT_ASSETS,
  ExactEvmScheme,
  UptoEvmScheme,
} from '@x402/evm'
import { EVM_NETWORK_CHAIN_ID_MAP, ExactEvmSchemeV1 } from '@x402/evm/v1'
import fc from 'fast-check'
import { privateKeyToAccount } from 'viem/accounts'
import { describe, expect, it } from 'vitest'
import { verdictOf } from '../../../lib/model/finding.ts'
import { finish } from '../../../lib/model/finish.ts'
import { LATEST_LEGACY } from '../../../lib/model/revisions.ts'
import { readToolReply } from '../../../lib/model/tool-outcome.ts'
import { judgePayments } from '../../../lib/rules/x402/judge.ts'
import { networkName, toCaip2 } from '../../../lib/rules/x402/networks.ts'
import { TOKENS } from '../../../lib/rules/x402/tokens.ts'
import { spoilings } from '../../support/mutations.ts'
import { AUTH_CAPTURE, BATCH_SETTLEMENT, EVM, evm, paymentRequired, UPTO, v1 } from './payment-requests.ts'

// The signer has no connection to a chain, and what it signs goes nowhere.
const signer = privateKeyToAccount(`0x${'11'.repeat(32)}`)

/** Why the reference client cannot pay, if it cannot. An MCP client sees only what passes the schema. */
async function refusalOf(request) {
  const parsed = PaymentRequiredSchema.safeParse(request)
  if (!parsed.success) return 'schema'
  const client = new x402Client().registerV1('base', new ExactEvmSchemeV1(signer))
  for (const Scheme of [ExactEvmScheme, UptoEvmScheme, BatchSettlementEvmScheme, AuthCaptureEvmScheme]) {
    client.register('eip155:*', new Scheme(signer))
  }
  return client.createPaymentPayload(parsed.data).then(
    () => undefined,
    (error) => error.message,
  )
}

/** Our findings on a tool that sends the request as specified, less the warning that all of version 1 gets. */
function findingsOf(request) {
  const result = {
    isError: true,
    structuredContent: request,
    content: [{ type: 'text', text: JSON.stringify(request) }],
  }
  const outcome = readToolReply({ status: 200, headers: {}, body: { result } })
  return finish(judgePayments([{ toolName: 'find_books', outcome }], LATEST_LEGACY).problems).filter(
    ({ code, severity }) => !(code === 'PAY-012' && severity === 'warning'),
  )
}

const RESOURCE = {
  url: 'mcp://tool/find_books',
  description: 'Catalogue search',
  mimeType: 'application/json',
  serviceName: 'Library',
  tags: ['books'],
  iconUrl: 'https://example.com/icon.png',
}
const BAZAAR = { info: { input: { type: 'mcp' } }, schema: { type: 'object', required: ['input'] } }
const method = (option, assetTransferMethod) => evm({ ...option, extra: { ...option.extra, assetTransferMethod } })

/** EIP-712 makes these strings. With Permit2 the client asks only that they are there. */
const MISTYPED_DOMAIN = ['accepts[0].extra.name retyped', 'accepts[0].extra.version retyped']

/** Correct requests, and the spoilings that are errors although the client pays. */
const REQUESTS = [
  ['exact', paymentRequired({ error: 'Pay first.', resource: RESOURCE, extensions: { bazaar: BAZAAR } })],
  ['exact by permit2', method(EVM, 'permit2')],
  ['upto', evm(UPTO)],
  ['batch-settlement', method(BATCH_SETTLEMENT, 'eip3009')],
  ['auth-capture', evm(AUTH_CAPTURE)],
  ['auth-capture by permit2', method(AUTH_CAPTURE, 'permit2'), MISTYPED_DOMAIN],
  ['version 1', v1({ mimeType: 'application/json', outputSchema: {} })],
]

describe('the reference client as the judge', () => {
  it.each(REQUESTS)(
    'agrees on each spoiling of %s',
    async (_name, request, stricter = []) => {
      expect(await refusalOf(request)).toBeUndefined()
      expect(verdictOf(findingsOf(request))).toBe('pass')
      const judged = []
      for (const { label, value } of spoilings(request)) {
        judged.push({ label, refusal: await refusalOf(value), verdict: verdictOf(findingsOf(value)) })
      }
      const refused = judged.filter(({ refusal }) => refusal)
      expect(refused.length).toBeGreaterThan(judged.length / 3)
      expect(refused.filter(({ verdict }) => verdict === 'pass')).toEqual([])
      const errorsOfOurOwn = judged.filter(({ refusal, verdict }) => !refusal && verdict === 'fail')
      expect(errorsOfOurOwn.map(({ label }) => label)).toEqual(stricter)
    },
    60_000,
  )

  it("holds the resource's optional members to the client's schema", () => {
    const word = fc.oneof(fc.string({ maxLength: 34, size: 'max' }), fc.string({ unit: 'grapheme', maxLength: 3 }))
    const value = fc.oneof(
      word,
      fc.array(word, { maxLength: 7 }),
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom('a'.repeat(2048), 'a'.repeat(2049)),
    )
    const key = fc.constantFrom(...Object.keys(RESOURCE).slice(1))
    const property = fc.property(key, value, (name, member) => {
      const request = paymentRequired({ resource: { ...RESOURCE, [name]: member } })
      expect(verdictOf(findingsOf(request)) !== 'fail').toBe(PaymentRequiredSchema.safeParse(request).success)
    })
    fc.assert(property, { seed: 12, numRuns: 500 })
  })

  it.each([
    ['$1', evm({ amount: '1000000' }), []],
    ['more than $1', evm({ amount: '1000001' }), ['PAY-066']],
    ['more than $1 in version 1', v1({ maxAmountRequired: '1000001' }), ['PAY-066']],
    ['EURC', evm({ asset: '0x60a3E35Cc302bFA44Cb288Bc5a4F316Fdb1adb42' }), ['PAY-076']],
    ['an unknown token', evm({ asset: `0x${'12'.repeat(20)}` }), ['PAY-076']],
  ])('notes %s exactly if the default spending limits refuse it', async (_name, request, codes) => {
    const findings = findingsOf(request).filter(({ code }) => code.startsWith('PAY'))
    expect(findings).toMatchObject(codes.map((code) => ({ code, severity: 'info' })))
    expect(await refusalOf(request)).toEqual(codes.length > 0 ? expect.stringContaining('spendControls') : undefined)
  })
})

describe('our tables', () => {
  it('hold the default tokens of @x402/evm, and call no other a default', () => {
    const theirs = Object.entries(DEFAULT_ASSETS).flatMap(([network, assets]) =>
      assets.map(({ asset, symbol, decimals, name, version, assetTransferMethod }) =>
        [network, asset, symbol, decimals, name, version, assetTransferMethod === 'permit2'].join(),
      ),
    )
    const ours = TOKENS.filter(({ isDefault, network }) => isDefault && network.startsWith('eip155:')).map(
      ({ network, address, symbol, decimals, domain, lacksEip3009 = false }) =>
        [network, address, symbol, decimals, domain.name, domain.version, lacksEip3009].join(),
    )
    expect(ours.sort()).toEqual(theirs.sort())
  })

  it('name each of its networks', () => {
    expect(Object.keys(DEFAULT_ASSETS).filter((network) => !networkName(network))).toEqual([])
    for (const [name, id] of Object.entries(EVM_NETWORK_CHAIN_ID_MAP)) expect(toCaip2(name)).toBe(`eip155:${id}`)
  })
})
