export type NetworkFamily = 'evm' | 'solana' | 'other'

export const SOLANA_MAINNET = 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp'
export const SOLANA_DEVNET = 'solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1'
export const SOLANA_TESTNET = 'solana:4uhcVJyU9pJkvQyS88uRDiswHXSCkY3z'

/** The CAIP-2 namespaces for which x402 specifies a scheme. */
export const NAMESPACES: ReadonlySet<string> = new Set(
  'eip155 solana algorand aptos canton cardano casper ccd cip34 cloudflare hedera keeta near stellar sui tvm xrpl'.split(
    ' ',
  ),
)

/** The version 1 names are those of the @x402/evm and @x402/svm packages. */
const NETWORKS: readonly (readonly [id: string, name: string, v1Name?: string])[] = [
  ['eip155:1', 'Ethereum', 'ethereum'],
  ['eip155:10', 'OP Mainnet'],
  ['eip155:14', 'Flare', 'flare'],
  ['eip155:50', 'XDC'],
  ['eip155:51', 'XDC Apothem'],
  ['eip155:56', 'BNB Smart Chain'],
  ['eip155:130', 'Unichain'],
  ['eip155:137', 'Polygon', 'polygon'],
  ['eip155:143', 'Monad', 'monad'],
  ['eip155:146', 'Sonic'],
  ['eip155:196', 'X Layer'],
  ['eip155:324', 'ZKsync Era'],
  ['eip155:480', 'World Chain'],
  ['eip155:988', 'Stable', 'stable'],
  ['eip155:999', 'HyperEVM'],
  ['eip155:1328', 'Sei Testnet', 'sei-testnet'],
  ['eip155:1329', 'Sei', 'sei'],
  ['eip155:1514', 'Story', 'story'],
  ['eip155:2201', 'Stable Testnet', 'stable-testnet'],
  ['eip155:2741', 'Abstract', 'abstract'],
  ['eip155:3338', 'peaq', 'peaq'],
  ['eip155:4326', 'MegaETH', 'megaeth'],
  ['eip155:4689', 'IoTeX', 'iotex'],
  ['eip155:5042', 'Arc'],
  ['eip155:8453', 'Base', 'base'],
  ['eip155:10143', 'Monad Testnet', 'monad-testnet'],
  ['eip155:11124', 'Abstract Testnet', 'abstract-testnet'],
  ['eip155:31611', 'Mezo Testnet'],
  ['eip155:31612', 'Mezo'],
  ['eip155:36900', 'ADI Chain'],
  ['eip155:38833', 'Igra'],
  ['eip155:41923', 'EDU Chain', 'educhain'],
  ['eip155:42161', 'Arbitrum One'],
  ['eip155:42220', 'Celo', 'celo'],
  ['eip155:43113', 'Avalanche Fuji', 'avalanche-fuji'],
  ['eip155:43114', 'Avalanche', 'avalanche'],
  ['eip155:59144', 'Linea'],
  ['eip155:72344', 'Radius Testnet'],
  ['eip155:80002', 'Polygon Amoy', 'polygon-amoy'],
  ['eip155:84532', 'Base Sepolia', 'base-sepolia'],
  ['eip155:181228', 'HPP Sepolia'],
  ['eip155:190415', 'HPP'],
  ['eip155:421614', 'Arbitrum Sepolia'],
  ['eip155:723487', 'Radius'],
  ['eip155:5042002', 'Arc Testnet'],
  ['eip155:11142220', 'Celo Sepolia'],
  ['eip155:11155111', 'Sepolia', 'sepolia'],
  ['eip155:11155420', 'OP Sepolia'],
  ['eip155:324705682', 'SKALE Base Sepolia', 'skale-base-sepolia'],
  [SOLANA_MAINNET, 'Solana', 'solana'],
  [SOLANA_DEVNET, 'Solana Devnet', 'solana-devnet'],
  [SOLANA_TESTNET, 'Solana Testnet', 'solana-testnet'],
]

const BY_ID = new Map(NETWORKS.map(([id, name, v1Name]) => [id, { name, v1Name }]))
const BY_V1_NAME = new Map(NETWORKS.map(([id, , v1Name]) => [v1Name, id]))

/** "base" gives "eip155:8453". Anything but a known version 1 name comes back as it is. */
export function toCaip2(network: string): string {
  return BY_V1_NAME.get(network) ?? network
}

export function toV1Name(network: string): string | undefined {
  return BY_ID.get(toCaip2(network))?.v1Name
}

/** Such as "Base Sepolia", for a network that we know. */
export function networkName(network: string): string | undefined {
  return BY_ID.get(toCaip2(network))?.name
}

/** The XRP Ledger's issued currencies have no atomic unit, so their amounts are decimals. */
export function takesDecimalAmount(network: string | null, asset: unknown): boolean {
  return network?.startsWith('xrpl:') === true && asset !== 'XRP'
}

export function networkFamily(network: string | null): NetworkFamily {
  const id = toCaip2(network ?? '')
  if (id.startsWith('eip155:')) return 'evm'
  return id.startsWith('solana:') ? 'solana' : 'other'
}
