import { eurc, usdc } from 'viem/tokens'
import { groupBy } from '../../base/collections.ts'
import { comparableAddress } from './addresses.ts'
import { networkName, SOLANA_DEVNET, SOLANA_MAINNET, SOLANA_TESTNET, toCaip2 } from './networks.ts'

export interface Token {
  /** A CAIP-2 id. */
  network: string
  address: string
  symbol: string
  decimals: number
  /** The EIP-712 domain, where the source gives it. */
  domain?: { name: string; version?: string }
  /** The source is no longer kept up, so a payment request that differs from it may be the one that is right. */
  unconfirmed?: boolean
  /** The contract has no `transferWithAuthorization`. */
  lacksEip3009?: boolean
  /** The reference client pays in it unless told otherwise. */
  isDefault?: boolean
  source: string
}

type Row = readonly [chainId: number, address: string, symbol: string, decimals: number, name: string, version?: string]

// Releases of April 2026 gave "USD Coin" for Monad, where the contract signs as "USDC".
const X402_EVM = '@x402/evm 2.29.0, DEFAULT_ASSETS'
const X402_SVM = '@x402/svm 2.27.0, DEFAULT_ASSETS'
const X402_LEGACY =
  'https://github.com/coinbase/x402/blob/main/typescript/packages/legacy/x402/src/types/shared/evm/config.ts'
const X402_RS = 'https://github.com/x402-rs/x402-rs/blob/18d03e4ff91871c9e2047b43770ab1471591a367/src/network.rs'
const VIEM = 'viem/tokens'

const EIP3009_TOKENS: readonly Row[] = [
  [1, '0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48', 'USDC', 6, 'USD Coin', '2'],
  [14, '0xe7cd86e13AC4309349F30B3435a9d337750fC82D', 'USDT0', 6, 'USD₮0', '1'],
  [50, '0xfA2958CB79b0491CC627c1557F441eF849Ca8eb1', 'USDC', 6, 'USDC', '2'],
  [51, '0xb5AB69F7bBada22B28e79C8FFAECe55eF1c771D4', 'USDC', 6, 'USDC', '2'],
  [137, '0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359', 'USDC', 6, 'USD Coin', '2'],
  [143, '0x754704Bc059F8C67012fEd69BC8A327a5aafb603', 'USDC', 6, 'USDC', '2'],
  [988, '0x779Ded0c9e1022225f8E0630b35a9b54bE713736', 'USDT0', 6, 'USDT0', '1'],
  [1328, '0x4fCF1784B31630811181f670Aea7A7bEF803eaED', 'USDC', 6, 'USDC', '2'],
  [1329, '0xe15fC38F6D8c56aF07bbCBe3BAf5708A2Bf42392', 'USDC', 6, 'USDC', '2'],
  [2201, '0x78Cf24370174180738C5B8E352B6D14c83a6c9A9', 'USDT0', 6, 'USDT0', '1'],
  [5042, '0x3600000000000000000000000000000000000000', 'USDC', 6, 'USDC', '2'],
  [8453, '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913', 'USDC', 6, 'USD Coin', '2'],
  [10143, '0x534b2f3A21130d7a60830c2Df862319e593943A3', 'USDC', 6, 'USDC', '2'],
  [36900, '0x9cb8142aEBBcdc60AF7c97Af897A67A8f3CA71C2', 'USDC.e', 6, 'USDC.e', '2'],
  [42161, '0xaf88d065e77c8cC2239327C5EDb3A432268e5831', 'USDC', 6, 'USD Coin', '2'],
  [42220, '0xcebA9300f2b948710d2653dD7B07f33A8B32118C', 'USDC', 6, 'USDC', '2'],
  [42220, '0x48065fbBE25f71C9282ddf5e1cD6D6A887483D5e', 'USDT', 6, 'Tether USD', '1'],
  [42220, '0xD2ab3C9A02DBBAB236BfEC45D1d755DF4267F771', 'USAT', 6, 'Tether America USD', '1'],
  [43114, '0xB97EF9Ef8734C71904D8002F8b6Bc66Dd9c48a6E', 'USDC', 6, 'USD Coin', '2'],
  [84532, '0x036CbD53842c5426634e7929541eC2318f3dCF7e', 'USDC', 6, 'USDC', '2'],
  [181228, '0x401eCb1D350407f13ba348573E5630B83638E30D', 'USDC.e', 6, 'Bridged USDC', '2'],
  [190415, '0x401eCb1D350407f13ba348573E5630B83638E30D', 'USDC.e', 6, 'Bridged USDC', '2'],
  [421614, '0x75faf114eafb1BDbe2F0316DF893fd58CE46AA4d', 'USDC', 6, 'USD Coin', '2'],
  [5042002, '0x3600000000000000000000000000000000000000', 'USDC', 6, 'USDC', '2'],
  [11142220, '0x01C5C0122039549AD1493B8220cABEdD739BC44E', 'USDC', 6, 'USDC', '2'],
]

const PERMIT2_TOKENS: readonly Row[] = [
  [4326, '0xFAfDdbb3FC7688494971a79cc65DCa3EF82079E7', 'MegaUSD', 18, 'MegaUSD', '1'],
  [31611, '0x118917a40FAF1CD7a13dB0Ef56C86De7973Ac503', 'mUSD', 18, 'Mezo USD', '1'],
  [31612, '0xdD468A1DDc392dcdbEf6db6e34E89AA338F9F186', 'mUSD', 18, 'Mezo USD', '1'],
  [38833, '0xA5b8BF902b2844dA17d4506cc827F7F1681735E7', 'USDC', 6, 'USDC', '1'],
  [72344, '0x33ad9e4BD16B69B5BFdED37D8B5D9fF9aba014Fb', 'SBC', 6, 'Stable Coin', '1'],
  [723487, '0x33ad9e4BD16B69B5BFdED37D8B5D9fF9aba014Fb', 'SBC', 6, 'Stable Coin', '1'],
]

/** The legacy package gives the same names. */
const X402_RS_TOKENS: readonly Row[] = [
  [43113, '0x5425890298aed601595a70AB815c96711a31Bc65', 'USDC', 6, 'USD Coin', '2'],
  [80002, '0x41E94Eb019C0762f9Bfcf9Fb1E58725BfB0e7582', 'USDC', 6, 'USDC', '2'],
]

const LEGACY_TOKENS: readonly Row[] = [
  [1514, '0xF1815bd50389c46847f0Bda824eC8da914045D14', 'USDC.e', 6, 'Bridged USDC'],
  [2741, '0x84a71ccd554cc1b02749b35d22f684cc8ec987e1', 'USDC.e', 6, 'Bridged USDC'],
  [3338, '0xbbA60da06c2c5424f03f7434542280FCAd453d10', 'USDC.e', 6, 'USDC'],
  [4689, '0xcdf79194c6c285077a58da47641d4dbe51f63542', 'USDC.e', 6, 'Bridged USDC'],
  [11124, '0xe4C7fBB0a626ed208021ccabA6Be1566905E2dFc', 'USDC.e', 6, 'Bridged USDC'],
  [41923, '0x12a272A581feE5577A5dFa371afEB4b2F3a8C2F8', 'USDC.e', 6, 'Bridged USDC (Stargate)'],
  [324705682, '0x2e08028E3C4c2356572E096d8EF835cD5C6030bD', 'USDC.e', 6, 'Bridged USDC (SKALE Bridge)'],
]

const SOLANA_TOKENS: readonly (readonly [network: string, address: string, symbol: string, decimals: number])[] = [
  [SOLANA_MAINNET, 'EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v', 'USDC', 6],
  [SOLANA_MAINNET, 'Es9vMFrzaCERmJfrF4H2FYD4KCoNkY11McCe8BenwNYB', 'USDT', 6],
  [SOLANA_MAINNET, '2u1tszSeqZ3qBWF3uNGPFc8TzMk2tdiwknnRMWGWjGWH', 'USDG', 6],
  [SOLANA_MAINNET, '2b1kV6DkPAnxd5ixfnxCpjxmKwqjjaYmCZfHsFu24GXo', 'PYUSD', 6],
  [SOLANA_MAINNET, 'CASHx9KJUStyftLFWGvEVf59SGeG9sh5FfcnZMVPCASH', 'CASH', 6],
  [SOLANA_DEVNET, '4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU', 'USDC', 6],
  [SOLANA_DEVNET, '4F6PM96JJxngmHnZLBh9n58RH4aTVNWvDs2nuwrT5BP7', 'USDG', 6],
  [SOLANA_DEVNET, 'CXk2AMBfi3TwaEL2468s6zP8xq9NxTXjp9gjMgzeUynM', 'PYUSD', 6],
  [SOLANA_TESTNET, '4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU', 'USDC', 6],
  [SOLANA_TESTNET, '4F6PM96JJxngmHnZLBh9n58RH4aTVNWvDs2nuwrT5BP7', 'USDG', 6],
  [SOLANA_TESTNET, 'CXk2AMBfi3TwaEL2468s6zP8xq9NxTXjp9gjMgzeUynM', 'PYUSD', 6],
]

function evmTokens(
  rows: readonly Row[],
  shared: Pick<Token, 'source' | 'unconfirmed' | 'lacksEip3009' | 'isDefault'>,
): Token[] {
  return rows.map(([chainId, address, symbol, decimals, name, version]) => ({
    network: `eip155:${chainId}`,
    address,
    symbol,
    decimals,
    domain: { name, version },
    ...shared,
  }))
}

function tokenWithoutDomain(source: string, network: string, address: string, symbol: string, decimals: number): Token {
  return { network, address, symbol, decimals, source }
}

/** The known tokens. Where two entries name one token, the first counts. */
export const TOKENS: readonly Token[] = [
  ...evmTokens(EIP3009_TOKENS, { source: X402_EVM, isDefault: true }),
  ...evmTokens(PERMIT2_TOKENS, { source: X402_EVM, isDefault: true, lacksEip3009: true }),
  ...evmTokens(X402_RS_TOKENS, { source: X402_RS }),
  ...evmTokens(LEGACY_TOKENS, { source: X402_LEGACY, unconfirmed: true }),
  ...SOLANA_TOKENS.map((row) => ({ ...tokenWithoutDomain(X402_SVM, ...row), isDefault: true })),
  ...[usdc, eurc].flatMap(({ addresses, symbol, decimals }) =>
    Object.entries(addresses).map(([id, address]) =>
      tokenWithoutDomain(VIEM, `eip155:${id}`, address, symbol, decimals),
    ),
  ),
]

const BY_ADDRESS = groupBy(TOKENS, ({ address }) => comparableAddress(address))

export function findToken(network: string | null, address: string | null): Token | undefined {
  if (network === null || address === null) return undefined
  const id = toCaip2(network)
  return BY_ADDRESS.get(comparableAddress(address))?.find((token) => token.network === id)
}

/**
 * The token that an address is on another chain. Only Circle's own deployments count: other issuers reuse an address
 * across chains, and so do system contracts.
 */
export function findForeignToken(network: string, address: string): Token | undefined {
  if (findToken(network, address) || address.endsWith('00000000')) return undefined
  return BY_ADDRESS.get(comparableAddress(address))?.find(({ symbol }) => symbol === 'USDC' || symbol === 'EURC')
}

/** The chain's token of this symbol or its bridged form, or else any that we know there. */
export function suggestToken(network: string, symbol: string): Token | undefined {
  const id = toCaip2(network)
  const local = TOKENS.filter((token) => token.network === id)
  return local.find((token) => token.symbol.startsWith(symbol)) ?? local[0]
}

/** Whether two texts of one length differ in one character, or in the order of two neighbours. */
function isOneSlipFrom(one: string, other: string): boolean {
  if (one.length !== other.length) return false
  const at = [...one].findIndex((char, index) => char !== other[index])
  const isSwap = one[at] === other[at + 1] && one[at + 1] === other[at]
  const rest = at + (isSwap ? 2 : 1)
  return at !== -1 && one.slice(rest) === other.slice(rest)
}

/** The chain's token that an address misses by one typing mistake. */
export function findNearToken(network: string, address: string): Token | undefined {
  const [id, typed] = [toCaip2(network), comparableAddress(address)]
  return TOKENS.find((token) => token.network === id && isOneSlipFrom(comparableAddress(token.address), typed))
}

export function tokenOnChain({ symbol, network }: Token): string {
  return `${symbol} on ${networkName(network) ?? network}`
}
