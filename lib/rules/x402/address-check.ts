import { quote } from '../../base/text.ts'
import { defineRules, type Problem, type Rule } from '../../model/rule.ts'
import { comparableAddress, failsChecksum, isEvmAddress, isSolanaAddress } from './addresses.ts'
import { fieldProblem } from './fields.ts'
import { namesChain } from './network-check.ts'
import { networkFamily, networkName } from './networks.ts'
import { PAYMENT, SOURCES } from './sources.ts'
import { findForeignToken, suggestToken } from './tokens.ts'

const SET_ASSET = "Set asset to the token's contract or mint address on this network."
const SET_PAY_TO = 'Set payTo to the address of your wallet on this network.'
const COPY_AGAIN = 'Copy the address again from its source, since a character may be wrong.'

export const ASSET_RULES = defineRules(PAYMENT, {
  missing: { code: 'PAY-070', title: 'asset is missing', fix: SET_ASSET },
  wrongType: { code: 'PAY-071', title: 'asset is not a string', fix: SET_ASSET },
  format: { code: 'PAY-072', title: 'asset is not an address of its network', fix: SET_ASSET },
  foreign: { code: 'PAY-073', title: "asset is another chain's token", fix: SET_ASSET },
  checksum: {
    code: 'PAY-074',
    severity: 'warning',
    title: 'asset fails its EIP-55 checksum',
    source: SOURCES.eip55,
    fix: COPY_AGAIN,
  },
})

export const PAY_TO_RULES = defineRules(PAYMENT, {
  missing: { code: 'PAY-080', title: 'payTo is missing', fix: SET_PAY_TO },
  wrongType: { code: 'PAY-081', title: 'payTo is not a string', fix: SET_PAY_TO },
  format: { code: 'PAY-082', title: 'payTo is not an address of its network', fix: SET_PAY_TO },
  checksum: {
    code: 'PAY-083',
    severity: 'warning',
    title: 'payTo fails its EIP-55 checksum',
    source: SOURCES.eip55,
    fix: COPY_AGAIN,
  },
  zero: { code: 'PAY-084', title: 'payTo is the zero address', fix: SET_PAY_TO },
  token: { code: 'PAY-085', severity: 'warning', title: "payTo is the token's own address", fix: SET_PAY_TO },
})

/** The form that the network's addresses take, or undefined if this one has it. Only EVM and Solana forms are known. */
export function expectedAddress(address: string, network: string | null): string | undefined {
  const family = networkFamily(network)
  if (family === 'evm') return isEvmAddress(address) ? undefined : 'an EVM address (0x and 40 hex digits)'
  if (family === 'solana') return isSolanaAddress(address) ? undefined : 'a Solana address (32 bytes in base58)'
  return address.trim() === '' ? 'an address' : undefined
}

function formatProblem(field: string, address: string, network: string | null, rule: Rule): Problem | undefined {
  const expected = expectedAddress(address, network)
  if (!expected) return undefined
  return { rule, path: [field], message: `${field} is ${quote(address)}, which is not ${expected}, so nobody can pay.` }
}

function checksumProblem(field: string, address: string, network: string | null, rule: Rule): Problem | undefined {
  if (networkFamily(network) !== 'evm' || !failsChecksum(address)) return undefined
  const message = `${field} is ${quote(address)}, whose mixed case fails the EIP-55 checksum. It may be mistyped, and strict wallets refuse it.`
  return { rule, path: [field], message }
}

function foreignTokenProblem(asset: string, network: string | null): Problem | undefined {
  if (network === null || networkFamily(network) === 'other' || !namesChain(network)) return undefined
  const foreign = findForeignToken(network, asset)
  if (!foreign) return undefined
  const here = networkName(network) ?? quote(network)
  const local = suggestToken(network, foreign.symbol)
  const fact = `asset is the address of ${foreign.symbol} on ${networkName(foreign.network) ?? foreign.network}, but the network is ${here}`
  const hit = { rule: ASSET_RULES.foreign, path: ['asset'] }
  if (!local) {
    const message = `${fact}. Unless a token has that address there too, no payment will arrive.`
    return { ...hit, severity: 'warning', message }
  }
  const fix = `Set it to "${local.address}", which is ${local.symbol} on ${here}, or change the network.`
  return { ...hit, message: `${fact}, so no payment will arrive.`, fix }
}

export function assetProblem(asset: unknown, network: string | null): Problem | undefined {
  if (typeof asset !== 'string') return fieldProblem(asset, 'string', ['asset'], ASSET_RULES)
  return (
    formatProblem('asset', asset, network, ASSET_RULES.format) ??
    foreignTokenProblem(asset, network) ??
    checksumProblem('asset', asset, network, ASSET_RULES.checksum)
  )
}

export function payToProblem(payTo: unknown, network: string | null, asset: string | null): Problem | undefined {
  const path = ['payTo']
  if (typeof payTo !== 'string') return fieldProblem(payTo, 'string', path, PAY_TO_RULES)
  const malformed = formatProblem('payTo', payTo, network, PAY_TO_RULES.format)
  if (malformed || networkFamily(network) === 'other') return malformed
  if (/^0x0{40}$/.test(payTo)) {
    return { rule: PAY_TO_RULES.zero, path, message: 'payTo is the zero address, so a payment is refused or burned.' }
  }
  if (asset !== null && comparableAddress(payTo) === comparableAddress(asset)) {
    const message = 'payTo is the same address as asset, so a payment goes to the token itself and is refused or lost.'
    return { rule: PAY_TO_RULES.token, path, message }
  }
  return checksumProblem('payTo', payTo, network, PAY_TO_RULES.checksum)
}
