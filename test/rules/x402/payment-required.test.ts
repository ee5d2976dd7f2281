import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { verdictOf } from '../../../lib/model/finding.ts'
import { toFinding } from '../../../lib/model/finish.ts'
import { MAX_OPTIONS } from '../../../lib/model/tool-outcome.ts'
import { checkPaymentRequired, MAX_PROBLEMS } from '../../../lib/rules/x402/payment-required.ts'
import { X402_RULES } from '../../../lib/rules/x402/rules.ts'
import CASES from './fixtures/payment-cases.json'
import {
  AUTH_CAPTURE,
  BASE_USDC,
  BATCH_SETTLEMENT,
  EVM,
  evm,
  paymentRequired,
  SEPOLIA_USDC,
  SOLANA,
  solana,
  UPTO,
  v1,
  WALLET,
  withExtra,
} from './payment-requests.ts'

const findingsOf = (input) => checkPaymentRequired(input).problems.map((problem) => toFinding(problem))
/** Without the warning that every version 1 payment request has. */
const summaryOf = (input) =>
  findingsOf(input)
    .map(({ code, severity, location }) => `${code} ${severity} ${location}`)
    .filter((line) => line !== 'PAY-012 warning x402Version')

const url = 'mcp://tool/a'
const domain = EVM.extra
const miscased = (address) => address.replace('C', 'c')
const many = (count, option = EVM) => paymentRequired({ accepts: Array(count).fill(option) })
const MEGA_USD = { network: 'eip155:4326', asset: '0xFAfDdbb3FC7688494971a79cc65DCa3EF82079E7' }
const resource = (members) => paymentRequired({ resource: { url, ...members } })
const bazaar = (value) => paymentRequired({ extensions: { bazaar: value } })
const SUI = { network: 'sui:mainnet' }
const NOT_DEFAULT = 'PAY-076 info accepts[0].asset'
const ABSURD = 'PAY-065 warning accepts[0].amount'
const UNKNOWN_TOKEN = `0x${'12'.repeat(20)}`

/** The findings, a payment request that raises them, and a near miss that is clean or else has only the finding given. */
const RULES = [
  ['PAY-001 error $', undefined, paymentRequired()],
  ['PAY-001 error $', null, paymentRequired({ error: null })],
  ['PAY-002 error $', 'pay me', paymentRequired()],
  ['PAY-002 error $', [paymentRequired()], paymentRequired({ extensions: {} })],
  ['PAY-010 error x402Version', paymentRequired({ x402Version: undefined }), paymentRequired()],
  ['PAY-010 error x402Version', { ...v1(), x402Version: undefined }, v1()],
  ['PAY-011 error x402Version', paymentRequired({ x402Version: '2' }), paymentRequired({ x402Version: 2 })],
  ['PAY-012 error x402Version', paymentRequired({ x402Version: 3 }), paymentRequired({ x402Version: 2 })],
  ['PAY-020 error resource', paymentRequired({ resource: 7 }), paymentRequired({ resource: { url } })],
  ['PAY-020 error resource', paymentRequired({ resource: undefined }), v1()],
  ['PAY-020 error accepts[0].resource', v1({ resource: { url } }), v1({ resource: url })],
  ['PAY-021 error resource', paymentRequired({ resource: '' }), paymentRequired()],
  ['PAY-021 error resource.url', paymentRequired({ resource: {} }), paymentRequired({ resource: { url } })],
  ['PAY-021 error accepts[0].resource', v1({ resource: undefined }), v1()],
  ['PAY-022 error resource.url', paymentRequired({ resource: { url: 1 } }), paymentRequired({ resource: { url } })],
  [
    'PAY-023 error resource.url',
    paymentRequired({ resource: { url: '/a' } }),
    paymentRequired({ resource: { url: 'x402://find_books' } }),
  ],
  [
    'PAY-024 warning resource.price',
    paymentRequired({ resource: { url, price: 1 } }),
    paymentRequired({ resource: { url, description: '', mimeType: 'text/plain', serviceName: 'Books' } }),
  ],
  ['PAY-025 warning resource', paymentRequired({ resource: url }), v1({ resource: url })],
  ['PAY-026 warning accepts[0].description', v1({ description: undefined }), v1({ description: '' })],
  ['PAY-030 error accepts', paymentRequired({ accepts: undefined }), paymentRequired()],
  ['PAY-031 error accepts', paymentRequired({ accepts: EVM }), paymentRequired({ accepts: [EVM] })],
  ['PAY-032 error accepts', many(0), many(1)],
  ['PAY-033 error accepts[1]', paymentRequired({ accepts: [EVM, null] }), paymentRequired({ accepts: [EVM, SOLANA] })],
  ['PAY-034 warning accepts', many(MAX_OPTIONS + 1), many(MAX_OPTIONS)],
  ['PAY-040 error accepts[0].scheme', evm({ scheme: undefined }), evm()],
  ['PAY-041 error accepts[0].scheme', evm({ scheme: 1 }), evm()],
  ['PAY-042 error accepts[0].scheme', evm({ scheme: 'Exact' }), evm(BATCH_SETTLEMENT)],
  ['PAY-050 error accepts[0].network', evm({ network: undefined }), evm()],
  ['PAY-051 error accepts[0].network', evm({ network: 8453 }), evm()],
  [
    'PAY-052 error accepts[0].network',
    evm({ network: 'Base Mainnet:8453' }),
    evm({ network: 'hedera:mainnet', asset: '0.0.0', payTo: '0.0.1234', extra: null }),
  ],
  ['PAY-052 error accepts[0].network', evm({ network: 'base' }), v1({ network: 'base' })],
  [
    'PAY-053 error accepts[0].network',
    evm({ network: 'eip155:' }),
    evm({ network: 'eip155:987654', asset: UNKNOWN_TOKEN }),
    NOT_DEFAULT,
  ],
  ['PAY-053 error accepts[0].network', evm({ network: 'eip155:base' }), evm()],
  ['PAY-053 warning accepts[0].network', solana({ network: 'solana:mainnet' }), solana()],
  ['PAY-054 warning accepts[0].network', v1({ network: 'eip155:8453' }), evm({ network: 'eip155:8453' })],
  [
    'PAY-055 info accepts[0].network',
    v1({ network: 'xdc' }),
    v1({ ...SOLANA, network: 'solana', maxAmountRequired: '1' }),
  ],
  ['PAY-060 error accepts[0].amount', evm({ amount: undefined, maxAmountRequired: '1' }), v1()],
  ['PAY-060 error accepts[0].maxAmountRequired', v1({ maxAmountRequired: undefined, amount: '1' }), evm()],
  ['PAY-061 error accepts[0].amount', evm({ amount: 10000 }), evm({ amount: '10000' })],
  ...['0.05', '1e6', '-5', '0x10', ' 5', '5\n', ''].map((amount) => [
    'PAY-062 error accepts[0].amount',
    evm({ amount }),
    evm({ ...MEGA_USD, amount: `${10n ** 18n}`, extra: { assetTransferMethod: 'permit2' } }),
  ]),
  [
    'PAY-062 error accepts[0].amount',
    evm({ network: 'xrpl:0', asset: 'XRP', amount: '10.5' }),
    evm({ network: 'xrpl:0', asset: 'USD', amount: '10.5' }),
  ],
  ['PAY-063 error accepts[0].amount', evm({ amount: '00' }), evm({ amount: '1' })],
  ['PAY-064 error accepts[0].amount', evm({ amount: `${2n ** 256n}` }), evm({ amount: `${2n ** 256n - 1n}` }), ABSURD],
  [
    'PAY-064 error accepts[0].amount',
    solana({ amount: `${2n ** 64n}` }),
    solana({ amount: `${2n ** 64n - 1n}` }),
    ABSURD,
  ],
  ['PAY-070 error accepts[0].asset', evm({ asset: undefined }), evm()],
  ['PAY-071 error accepts[0].asset', evm({ asset: { address: BASE_USDC } }), evm()],
  [
    'PAY-072 error accepts[0].asset',
    evm({ asset: BASE_USDC.slice(0, -4) }),
    evm({ asset: UNKNOWN_TOKEN }),
    NOT_DEFAULT,
  ],
  ['PAY-072 error accepts[0].asset', solana({ asset: BASE_USDC }), solana()],
  [
    'PAY-073 error accepts[0].asset',
    evm({ network: 'eip155:324705682', asset: SEPOLIA_USDC }),
    evm({ network: 'eip155:84532', asset: SEPOLIA_USDC, extra: { ...domain, name: 'USDC' } }),
  ],
  [
    'PAY-073 warning accepts[0].asset',
    evm({ network: 'eip155:987654' }),
    evm({ network: 'eip155:196', asset: '0x779Ded0c9e1022225f8E0630b35a9b54bE713736' }),
    NOT_DEFAULT,
  ],
  ['PAY-073 error accepts[0].asset', solana({ asset: '4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU' }), solana()],
  ['PAY-074 warning accepts[0].asset', evm({ asset: miscased(BASE_USDC) }), evm({ asset: BASE_USDC.toLowerCase() })],
  ['PAY-080 error accepts[0].payTo', evm({ payTo: null }), evm()],
  ['PAY-081 error accepts[0].payTo', evm({ payTo: 1 }), evm()],
  ['PAY-082 error accepts[0].payTo', evm({ payTo: SOLANA.payTo }), solana({ payTo: SOLANA.payTo })],
  [
    'PAY-082 error accepts[0].payTo',
    solana({ payTo: 'z'.repeat(44) }),
    solana({ payTo: 'So11111111111111111111111111111111111111112' }),
  ],
  [
    'PAY-082 error accepts[0].payTo',
    solana({ payTo: SOLANA.payTo.slice(0, 40) }),
    solana({ payTo: `${'1'.repeat(31)}2` }),
  ],
  ['PAY-083 warning accepts[0].payTo', evm({ payTo: miscased(WALLET) }), evm({ payTo: WALLET.toLowerCase() })],
  ['PAY-084 error accepts[0].payTo', evm({ payTo: `0x${'0'.repeat(40)}` }), evm({ payTo: `0x${'0'.repeat(39)}1` })],
  ['PAY-085 warning accepts[0].payTo', evm({ payTo: BASE_USDC.toLowerCase() }), evm()],
  [
    'PAY-090 error accepts[0].maxTimeoutSeconds',
    evm({ maxTimeoutSeconds: undefined }),
    evm({
      scheme: 'batch-settlement',
      network: 'cloudflare:402',
      asset: 'USD',
      payTo: 'merchant',
      maxTimeoutSeconds: undefined,
    }),
    'PAY-057 warning accepts[0].network',
  ],
  ['PAY-091 error accepts[0].maxTimeoutSeconds', evm({ maxTimeoutSeconds: '60' }), evm()],
  ['PAY-092 error accepts[0].maxTimeoutSeconds', evm({ maxTimeoutSeconds: 0 }), evm({ maxTimeoutSeconds: 1 })],
  ['PAY-093 warning accepts[0].maxTimeoutSeconds', evm({ maxTimeoutSeconds: 1.5 }), evm({ maxTimeoutSeconds: 2 })],
  [
    'PAY-100 info accepts[0].extra, PAY-013 error accepts[0].extra',
    evm({ ...SUI, extra: 'x' }),
    evm({ ...SUI, extra: null }),
  ],
  [
    'PAY-101 error accepts[0].extra.name',
    evm({ extra: { version: '2' } }),
    evm({ extra: { assetTransferMethod: 'permit2' } }),
  ],
  [
    'PAY-102 error accepts[0].extra.version',
    evm({ extra: { name: 'USD Coin' } }),
    evm({ extra: { assetTransferMethod: 'erc7710' } }),
  ],
  ['PAY-102 error accepts[0].extra.version', evm({ extra: { ...domain, version: 2 } }), evm()],
  [
    'PAY-103 error accepts[0].extra.name',
    v1({ extra: { ...domain, name: 'USDC' } }),
    evm({ asset: UNKNOWN_TOKEN, extra: { ...domain, name: 'USDC' } }),
    NOT_DEFAULT,
  ],
  [
    'PAY-103 error accepts[0].extra.name',
    evm({ network: 'eip155:143', asset: '0x754704Bc059F8C67012fEd69BC8A327a5aafb603' }),
    evm(),
  ],
  [
    'PAY-103 warning accepts[0].extra.name',
    evm({ extra: { name: 'USDC', assetTransferMethod: 'permit2' } }),
    evm({ extra: { ...domain, assetTransferMethod: 'permit2' } }),
  ],
  [
    'PAY-103 warning accepts[0].extra.name',
    evm({ network: 'eip155:3338', asset: '0xbbA60da06c2c5424f03f7434542280FCAd453d10' }),
    evm(),
  ],
  [
    'PAY-104 error accepts[0].extra.version',
    evm({ extra: { ...domain, version: '1' } }),
    evm({ asset: UNKNOWN_TOKEN, extra: { ...domain, version: '1' } }),
    NOT_DEFAULT,
  ],
  [
    'PAY-105 error accepts[0].extra.assetTransferMethod',
    evm(MEGA_USD),
    evm({ ...MEGA_USD, extra: { assetTransferMethod: 'permit2' } }),
  ],
  [
    'PAY-106 warning accepts[0].extra.assetTransferMethod',
    evm({ extra: { assetTransferMethod: 'wire' } }),
    evm({ extra: { ...domain, assetTransferMethod: 'eip3009' } }),
  ],
  [
    'PAY-107 warning accepts[0].extra.facilitatorAddress',
    evm({ scheme: 'upto' }),
    evm({ scheme: 'upto', extra: { facilitatorAddress: WALLET } }),
  ],
  ['PAY-110 error accepts[0].extra.feePayer', solana({ extra: undefined }), solana()],
  ['PAY-110 error accepts[0].extra.feePayer', solana({ extra: { feePayer: WALLET } }), solana()],
  [
    'PAY-111 error accepts[0].extra.memo',
    solana({ extra: { ...SOLANA.extra, memo: 'é'.repeat(129) } }),
    solana({ extra: { ...SOLANA.extra, memo: 'é'.repeat(128) } }),
  ],
  ['PAY-013 error error', paymentRequired({ error: { code: 402 } }), paymentRequired({ error: null })],
  ['PAY-013 error error', { ...v1(), error: null }, v1()],
  ['PAY-013 error extensions', paymentRequired({ extensions: [] }), paymentRequired({ extensions: null })],
  ['PAY-013 error resource.tags', resource({ tags: [...'abcdef'] }), resource({ tags: [...'abcde'] })],
  [
    'PAY-027 warning resource.description',
    resource({ description: 'a'.repeat(501) }),
    resource({ description: '📚'.repeat(500) }),
  ],
  [
    'PAY-027 warning accepts[0].description',
    v1({ description: '📚'.repeat(501) }),
    v1({ description: 'a'.repeat(500) }),
  ],
  ['PAY-056 warning accepts[0].network', evm({ network: 'newchain:main' }), evm({ network: 'casper:casper' })],
  [
    'PAY-057 warning accepts[0].network',
    evm({ network: `algorand:${'a'.repeat(43)}=` }),
    evm({ network: `algorand:${'a'.repeat(32)}` }),
  ],
  [
    'PAY-065 warning accepts[0].amount',
    evm({ amount: '100000000000' }),
    evm({ amount: '99999999999' }),
    'PAY-066 info accepts[0].amount',
  ],
  ['PAY-066 info accepts[0].amount', solana({ amount: '1000001' }), solana({ amount: '1000000' })],
  [
    'PAY-075 warning accepts[0].asset',
    evm({ asset: BASE_USDC.toLowerCase().replace('3589', '5389') }),
    evm({ asset: BASE_USDC.toLowerCase().replace('3589', '4689') }),
    NOT_DEFAULT,
  ],
  ['PAY-075 warning accepts[0].asset', solana({ asset: SOLANA.asset.replace('Wdd', 'WDd') }), solana()],
  ['PAY-076 info accepts[0].asset', evm({ asset: UNKNOWN_TOKEN }), evm({ ...SUI, asset: UNKNOWN_TOKEN })],
  ['PAY-107 warning accepts[0].extra.facilitatorAddress', withExtra(UPTO, { facilitatorAddress: 'me' }), evm(UPTO)],
  [
    'PAY-112 error accepts[0].extra.paymentFlow',
    withExtra(SOLANA, { paymentFlow: 'later' }),
    withExtra(SOLANA, { paymentFlow: 'upfront' }),
  ],
  [
    'PAY-113 error accepts[0].extra.receiverAuthorizer',
    withExtra(BATCH_SETTLEMENT, { receiverAuthorizer: `0x${'0'.repeat(40)}` }),
    evm(BATCH_SETTLEMENT),
  ],
  [
    'PAY-113 warning accepts[0].extra.withdrawDelay',
    withExtra(BATCH_SETTLEMENT, { withdrawDelay: 899 }),
    withExtra(BATCH_SETTLEMENT, { withdrawDelay: undefined }),
  ],
  ['PAY-114 error accepts[0].extra.maxFeeBps', withExtra(AUTH_CAPTURE, { maxFeeBps: '100' }), evm(AUTH_CAPTURE)],
  ['PAY-120 warning extensions.bazaar', bazaar({ info: {} }), bazaar({ info: {}, schema: {} })],
  [
    'PAY-121 warning extensions.bazaar',
    bazaar({ info: {}, schema: { required: ['query'] } }),
    bazaar({ info: { query: 'a' }, schema: { properties: { query: { pattern: '^(a+)+$' } } } }),
  ],
]

describe('checkPaymentRequired', () => {
  it.each(RULES)('raises %s alone, and not on a near miss', (findings, broken, nearMiss, remaining) => {
    expect(summaryOf(broken)).toEqual(findings.split(', '))
    expect(summaryOf(nearMiss)).toEqual(remaining ? [remaining] : [])
  })

  it('has a case for every PAY rule, and lists every rule once', () => {
    const tested = new Set(['PAY-003', ...RULES.map(([finding]) => finding.slice(0, 7))])
    expect(X402_RULES.map(({ code }) => code).filter((code) => code.startsWith('PAY'))).toEqual([...tested].sort())
  })

  it.each(CASES)('gives $name its verdict', ({ input, where, expect: expected }) => {
    const here = findingsOf(input).filter(({ pointer }) => pointer === where)
    expect(verdictOf(here)).toBe({ error: 'fail', warning: 'warn', clean: 'pass' }[expected])
  })

  it('says what is wrong, who breaks and what to set', () => {
    expect(findingsOf(evm({ extra: { ...domain, name: 'USDC' } }))).toMatchObject([
      {
        message: 'extra.name is "USDC", but USDC on Base signs as "USD Coin", so every payment will be rejected.',
        fix: 'Set it to "USD Coin".',
      },
    ])
    expect(findingsOf(evm({ asset: SEPOLIA_USDC }))[0].fix).toContain(BASE_USDC)
  })

  it('reports both halves of a domain that is absent', () => {
    expect(summaryOf(evm({ extra: undefined }))).toEqual([
      'PAY-101 error accepts[0].extra',
      'PAY-102 error accepts[0].extra',
    ])
  })

  it('warns about version 1, and gives its terms under the names of version 2', () => {
    expect(findingsOf(v1())).toMatchObject([{ code: 'PAY-012', severity: 'warning' }])
    expect(checkPaymentRequired(v1()).payment).toEqual({
      x402Version: 1,
      resource: 'mcp://tool/find_books',
      networks: ['base'],
      options: [{ ...EVM, network: 'base', valid: true, price: '0.01 USDC on Base' }],
      byNetwork: { base: { ...EVM, network: undefined } },
    })
  })

  it('keeps every offer of a network, and marks only those with an error invalid', () => {
    const { payment } = checkPaymentRequired(
      paymentRequired({
        accepts: [
          { ...EVM, payTo: miscased(WALLET) },
          { ...EVM, amount: '0.5' },
        ],
      }),
    )
    expect(payment.options.map(({ valid }) => valid)).toEqual([true, false])
    expect(payment.byNetwork['eip155:8453'].amount).toBe('10000')
  })

  it('takes a network named __proto__ as data', () => {
    expect(Object.keys(checkPaymentRequired(evm({ network: '__proto__' })).payment.byNetwork)).toEqual(['__proto__'])
  })

  it('bounds the findings of a flood, and keeps its errors', () => {
    const sloppy = { ...EVM, payTo: miscased(WALLET) }
    const accepts = Array(100_000)
      .fill(sloppy)
      .with(900, { ...EVM, amount: '0' })
    const codes = findingsOf(paymentRequired({ accepts })).map(({ code }) => code)
    expect(codes).toHaveLength(MAX_PROBLEMS + 2)
    expect(new Set(codes)).toEqual(new Set(['PAY-034', 'PAY-063', 'PAY-083', 'PAY-003']))
    expect(findingsOf(many(MAX_PROBLEMS, sloppy)).map(({ code }) => code)).not.toContain('PAY-003')
  })

  it('gives short, printable messages for any value in any field', () => {
    const field = fc.constantFrom(...Object.keys(EVM))
    const value = fc.oneof(fc.jsonValue(), fc.string({ unit: 'binary', maxLength: 2000, size: 'max' }))
    fc.assert(
      fc.property(fc.constantFrom(evm, solana, v1, paymentRequired), field, value, (make, key, junk) => {
        for (const { message } of [...findingsOf(make({ [key]: junk })), ...findingsOf(junk)]) {
          expect(message).toMatch(/^\P{Cc}{10,1200}$/u)
        }
      }),
      { seed: 402, numRuns: 400 },
    )
  })
})
