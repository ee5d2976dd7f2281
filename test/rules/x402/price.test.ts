import { describe, expect, it } from 'vitest'
import { expectedAddress } from '../../../lib/rules/x402/address-check.ts'
import { failsChecksum } from '../../../lib/rules/x402/addresses.ts'
import { networkFamily, toCaip2 } from '../../../lib/rules/x402/networks.ts'
import { describePrice } from '../../../lib/rules/x402/price.ts'
import { findToken, TOKENS } from '../../../lib/rules/x402/tokens.ts'
import { BASE_USDC, EVM, SOLANA } from './payment-requests.ts'

describe('describePrice', () => {
  it.each([
    [{}, '0.01 USDC on Base'],
    [{ network: 'base', asset: BASE_USDC.toLowerCase(), amount: '2000000' }, '2 USDC on Base'],
    [{ amount: '9007199254740993001' }, '9007199254740.993001 USDC on Base'],
    [{ scheme: 'upto' }, 'up to 0.01 USDC on Base'],
    [{ asset: '0x60a3E35Cc302bFA44Cb288Bc5a4F316Fdb1adb42' }, '0.01 EURC on Base'],
    [
      { network: 'eip155:4326', asset: '0xFAfDdbb3FC7688494971a79cc65DCa3EF82079E7', amount: '10000000000000000' },
      '0.01 MegaUSD on MegaETH',
    ],
    [SOLANA, '0.01 USDC on Solana'],
    [{ network: 'aptos:1', asset: '0x1' }, '10000 atomic units of 0x1 on aptos:1'],
    [{ network: 'xrpl:0', asset: 'USD', amount: '10.5' }, '10.5 USD on xrpl:0'],
    [{ amount: '0.05' }, 'an invalid amount of USDC on Base'],
    [{ network: null, asset: '\u001b[2J' }, '10000 atomic units of <U+001B>[2J'],
  ])('describes %j as %s', (changes, price) => {
    expect(describePrice({ ...EVM, ...changes })).toBe(price)
  })
})

describe('networks and tokens', () => {
  it('reads version 1 names', () => {
    expect(['base-sepolia', 'eip155:1', 'constructor'].map(toCaip2)).toEqual([
      'eip155:84532',
      'eip155:1',
      'constructor',
    ])
    expect(['polygon', 'solana-devnet', 'sui:mainnet', null].map(networkFamily)).toEqual([
      'evm',
      'solana',
      'other',
      'other',
    ])
  })

  it('holds only well-formed addresses', () => {
    expect(
      TOKENS.filter(({ address, network }) => expectedAddress(address, network) || failsChecksum(address)),
    ).toEqual([])
  })

  it('has sources that agree with each other', () => {
    for (const { network, address, symbol, decimals } of TOKENS) {
      expect(findToken(network, address)).toMatchObject({ symbol, decimals })
    }
  })
})
