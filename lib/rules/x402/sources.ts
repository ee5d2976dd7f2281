const SPECS = 'https://github.com/coinbase/x402/blob/main/specs'

export const SOURCES = {
  v1: `${SPECS}/x402-specification-v1.md`,
  v2: `${SPECS}/x402-specification-v2.md`,
  mcp: `${SPECS}/transports-v2/mcp.md`,
  exactEvm: `${SPECS}/schemes/exact/scheme_exact_evm.md`,
  exactSolana: `${SPECS}/schemes/exact/scheme_exact_svm.md`,
  uptoEvm: `${SPECS}/schemes/upto/scheme_upto_evm.md`,
  bazaar: `${SPECS}/extensions/bazaar.md`,
  core: 'https://github.com/x402-foundation/x402/tree/main/typescript/packages/core',
  evm: 'https://github.com/x402-foundation/x402/tree/main/typescript/packages/mechanisms/evm',
  eip55: 'https://eips.ethereum.org/EIPS/eip-55',
} as const

/** The fields that most rules about a payment request share. */
export const PAYMENT = { family: 'payment', severity: 'error', source: SOURCES.v2 } as const
