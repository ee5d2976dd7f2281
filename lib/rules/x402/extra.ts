import { utf8 } from '../../base/bytes.ts'
import { describeType, isObject, type JsonObject, objectOf } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import type { PaymentTerms } from '../../model/report.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { expectedAddress } from './address-check.ts'
import { isEvmAddress } from './addresses.ts'
import { checkEscrowTerms } from './escrow.ts'
import { isAbsent } from './fields.ts'
import { networkFamily } from './networks.ts'
import { SOURCES } from './sources.ts'
import { findToken, type Token, tokenOnChain } from './tokens.ts'

const SET_NAME = "Set extra.name to the name in the token's EIP-712 domain."
const SET_VERSION = "Set extra.version to the version in the token's EIP-712 domain, as a string."
const FROM_FACILITATOR = "Copy it from your facilitator's /supported endpoint."
const MAX_MEMO_BYTES = 256
const FLOWS: readonly unknown[] = ['authorization', 'upfront', 'escrow']

export const EXTRA_RULES = defineRules(
  { family: 'payment', severity: 'error', source: SOURCES.exactEvm },
  {
    wrongType: {
      code: 'PAY-100',
      severity: 'info',
      title: 'extra is not an object',
      source: SOURCES.v2,
      fix: 'Send extra as an object, or leave it out.',
    },
    noName: { code: 'PAY-101', title: 'The EIP-712 domain name is missing', fix: SET_NAME },
    noVersion: { code: 'PAY-102', title: 'The EIP-712 domain version is missing', fix: SET_VERSION },
    wrongName: { code: 'PAY-103', title: "The EIP-712 domain name is not the token's", fix: SET_NAME },
    wrongVersion: { code: 'PAY-104', title: "The EIP-712 domain version is not the token's", fix: SET_VERSION },
    noEip3009: {
      code: 'PAY-105',
      title: 'The token does not support EIP-3009',
      fix: 'Set extra.assetTransferMethod to "permit2".',
    },
    unknownMethod: {
      code: 'PAY-106',
      severity: 'warning',
      title: 'The transfer method is not a specified one',
      fix: 'Set extra.assetTransferMethod to "eip3009", "permit2" or "erc7710".',
    },
    noFacilitator: {
      code: 'PAY-107',
      severity: 'warning',
      title: 'An upto option names no facilitator',
      source: SOURCES.uptoEvm,
      fix: `Set extra.facilitatorAddress. ${FROM_FACILITATOR}`,
    },
    noFeePayer: {
      code: 'PAY-110',
      title: 'A Solana option has no valid fee payer',
      source: SOURCES.exactSolana,
      fix: `Set extra.feePayer. ${FROM_FACILITATOR}`,
    },
    longMemo: {
      code: 'PAY-111',
      title: 'A Solana memo is too long',
      source: SOURCES.exactSolana,
      fix: `Keep extra.memo within ${MAX_MEMO_BYTES} bytes.`,
    },
    unknownFlow: {
      code: 'PAY-112',
      title: 'The payment flow is not a known one',
      source: SOURCES.core,
      fix: `Leave extra.paymentFlow out, or set it to one of: ${FLOWS.join(', ')}.`,
    },
  },
)

const DOMAIN_FIELDS = [
  { field: 'name', missing: EXTRA_RULES.noName, wrong: EXTRA_RULES.wrongName },
  { field: 'version', missing: EXTRA_RULES.noVersion, wrong: EXTRA_RULES.wrongVersion },
] as const

function* missingDomain(extra: JsonObject, token: Token | undefined, payment = 'EIP-3009'): Generator<Problem> {
  const noDomainAtAll = isAbsent(extra.name) && isAbsent(extra.version)
  for (const { field, missing } of DOMAIN_FIELDS) {
    const value = extra[field]
    if (typeof value === 'string' && value !== '') continue
    const expected = token?.domain?.[field]
    const found = isAbsent(value) ? 'missing' : value === '' ? 'empty' : `${describeType(value)}, not a string`
    yield {
      rule: missing,
      path: noDomainAtAll ? ['extra'] : ['extra', field],
      message: `extra.${field} is ${found}, so no client can sign an ${payment} payment.`,
      ...(expected && { fix: `Set extra.${field} to "${expected}".` }),
    }
  }
}

/** Outside EIP-3009 the domain signs only an optional permit, so a wrong one stops some payers, not all. */
function* wrongDomain(extra: JsonObject, token: Token, signsPayment: boolean): Generator<Problem> {
  for (const { field, wrong } of DOMAIN_FIELDS) {
    const [value, expected] = [extra[field], token.domain?.[field]]
    if (!expected || typeof value !== 'string' || value === '' || value === expected) continue
    const harm = signsPayment
      ? `every payment ${token.unconfirmed ? 'may' : 'will'} be rejected`
      : 'a gasless approval will be rejected'
    yield {
      rule: wrong,
      path: ['extra', field],
      message: `extra.${field} is ${quote(value)}, but ${tokenOnChain(token)} signs ${field === 'name' ? 'as' : 'with version'} "${expected}", so ${harm}.`,
      fix: token.unconfirmed ? `Check it against the contract's ${field}().` : `Set it to "${expected}".`,
      ...((token.unconfirmed || !signsPayment) && { severity: 'warning' }),
    }
  }
}

function* checkTransfer(extra: JsonObject, token: Token | undefined, scheme: string): Generator<Problem> {
  const method = extra.assetTransferMethod ?? 'eip3009'
  const path = ['extra', 'assetTransferMethod']
  if (method === 'eip3009' && token?.lacksEip3009) {
    const message = `${tokenOnChain(token)} has no EIP-3009, which clients use unless told otherwise, so every payment will fail.`
    yield { rule: EXTRA_RULES.noEip3009, path, message }
  } else if (method === 'eip3009') {
    yield* missingDomain(extra, token)
    if (token) yield* wrongDomain(extra, token, true)
  } else if (method === 'permit2') {
    // The reference client wants the domain for auth-capture, whatever the method.
    if (scheme === 'auth-capture') yield* missingDomain(extra, token, scheme)
    if (token) yield* wrongDomain(extra, token, false)
  } else if (method !== 'erc7710' || scheme !== 'exact') {
    const message = `extra.assetTransferMethod is ${quote(method)}, which the ${scheme} scheme does not define, so clients may not be able to pay.`
    yield { rule: EXTRA_RULES.unknownMethod, path, message }
  }
}

function* checkUptoEvm(extra: JsonObject, token: Token | undefined): Generator<Problem> {
  if (token) yield* wrongDomain(extra, token, false)
  const { facilitatorAddress: address } = extra
  if (typeof address === 'string' && isEvmAddress(address)) return
  const found = isAbsent(address) ? 'missing' : `${quote(address)}, which is not an EVM address`
  const message = `extra.facilitatorAddress is ${found}. An upto payment is bound to that address, and the reference client stops without it.`
  yield { rule: EXTRA_RULES.noFacilitator, path: ['extra', 'facilitatorAddress'], message }
}

function* checkEvm(extra: JsonObject, token: Token | undefined, scheme: string | null): Generator<Problem> {
  if (scheme === 'upto') yield* checkUptoEvm(extra, token)
  if (scheme === 'batch-settlement') yield* checkEscrowTerms(extra, 'batchSettlement')
  if (scheme === 'auth-capture') yield* checkEscrowTerms(extra, 'authCapture')
  if (scheme === 'exact' || scheme === 'batch-settlement' || scheme === 'auth-capture') {
    yield* checkTransfer(extra, token, scheme)
  }
}

function* checkExactSolana({ feePayer, memo }: JsonObject, network: string | null): Generator<Problem> {
  const expected = expectedAddress(typeof feePayer === 'string' ? feePayer : '', network)
  if (expected) {
    const found = isAbsent(feePayer) ? 'missing' : `${quote(feePayer)}, which is not ${expected}`
    const message = `extra.feePayer is ${found}, so no client can build the transaction.`
    yield { rule: EXTRA_RULES.noFeePayer, path: ['extra', 'feePayer'], message }
  }
  if (typeof memo === 'string' && utf8(memo).length > MAX_MEMO_BYTES) {
    const message = `extra.memo is longer than ${MAX_MEMO_BYTES} bytes, so clients refuse to build the transaction.`
    yield { rule: EXTRA_RULES.longMemo, path: ['extra', 'memo'], message }
  }
}

/** Checks that `extra` has what a client needs to pay, which depends on the scheme and the network. */
export function* checkExtra(
  value: unknown,
  { scheme, asset }: PaymentTerms,
  network: string | null,
): Generator<Problem> {
  if (!isAbsent(value) && !isObject(value)) {
    const message = `extra is ${describeType(value)}, not an object, so clients can read nothing from it.`
    yield { rule: EXTRA_RULES.wrongType, path: ['extra'], message }
  }
  const extra = objectOf(value)
  const family = networkFamily(network)
  if (!isAbsent(extra.paymentFlow) && !FLOWS.includes(extra.paymentFlow)) {
    const message = `extra.paymentFlow is ${quote(extra.paymentFlow)}, which x402 does not define, so the reference client drops this option.`
    yield { rule: EXTRA_RULES.unknownFlow, path: ['extra', 'paymentFlow'], message }
  }
  if (family === 'evm') yield* checkEvm(extra, findToken(network, asset), scheme)
  if (family === 'solana' && scheme === 'exact') yield* checkExactSolana(extra, network)
}
