export const BASE_USDC = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913'
export const SEPOLIA_USDC = '0x036CbD53842c5426634e7929541eC2318f3dCF7e'
export const WALLET = '0x209693Bc6afc0C5328bA36FaF03C514EF312287C'

export const EVM = {
  scheme: 'exact',
  network: 'eip155:8453',
  amount: '10000',
  asset: BASE_USDC,
  payTo: WALLET,
  maxTimeoutSeconds: 60,
  extra: { name: 'USD Coin', version: '2' },
}

export const SOLANA = {
  ...EVM,
  network: 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp',
  asset: 'EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v',
  payTo: 'C3nuLmBXJxkW4j8Ynx75KhSm5p5eDQ7jELM55oJteMfP',
  extra: { feePayer: '2LU4jyY2Hx49YE2eFMmNPogkNS3SnfnBspewiYL4H9qQ' },
}

export const paymentRequired = (changes = {}) => ({
  x402Version: 2,
  resource: { url: 'mcp://tool/find_books' },
  accepts: [EVM],
  ...changes,
})
export const evm = (changes = {}) => paymentRequired({ accepts: [{ ...EVM, ...changes }] })
export const solana = (changes = {}) => paymentRequired({ accepts: [{ ...SOLANA, ...changes }] })

export function v1(changes = {}) {
  const { amount, ...terms } = EVM
  const option = {
    ...terms,
    network: 'base',
    maxAmountRequired: amount,
    resource: 'mcp://tool/find_books',
    description: '',
  }
  return { x402Version: 1, error: 'X-PAYMENT header is required', accepts: [{ ...option, ...changes }] }
}

export const UPTO = { ...EVM, scheme: 'upto', extra: { ...EVM.extra, facilitatorAddress: WALLET } }

export const BATCH_SETTLEMENT = {
  ...EVM,
  scheme: 'batch-settlement',
  extra: { ...EVM.extra, receiverAuthorizer: WALLET, withdrawDelay: 900 },
}

export const AUTH_CAPTURE = {
  ...EVM,
  scheme: 'auth-capture',
  extra: {
    ...EVM.extra,
    paymentFlow: 'escrow',
    captureAuthorizer: WALLET,
    feeRecipient: WALLET,
    captureDeadline: 4_000_000_000,
    refundDeadline: 4_100_000_000,
    minFeeBps: 0,
    maxFeeBps: 100,
    authCaptureEscrow: '0xf96815976523E00e65Be8f34cA5e64b4f41EB19c',
  },
}

/** An option with some of its `extra` changed. */
export const withExtra = (option, changes) => evm({ ...option, extra: { ...option.extra, ...changes } })
