import type { JsonObject } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { comparableAddress, failsChecksum, isEvmAddress } from './addresses.ts'
import { isAbsent } from './fields.ts'
import { SOURCES } from './sources.ts'

// The terms in `extra` of the two EVM schemes that hold a payer's money in a contract.

export const ESCROW_RULES = defineRules(
  { family: 'payment', severity: 'error', source: SOURCES.evm },
  {
    batchSettlement: {
      code: 'PAY-113',
      title: 'A batch-settlement option lacks a valid term',
      fix: "Build the option with the scheme's server class, which fills in extra.",
    },
    authCapture: {
      code: 'PAY-114',
      title: 'An auth-capture option lacks a valid term',
      fix: 'Give captureAuthorizer, feeRecipient, captureDeadline, refundDeadline, minFeeBps and maxFeeBps in extra.',
    },
  },
)

interface Term {
  expected: string
  fits(value: unknown): boolean
  /** What follows for a term that may be absent, and whose limits are one implementation's. */
  risk?: string
}

function wholeNumber(least: number, most: number, expected: string): Term {
  return { expected, fits: (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most }
}

const ADDRESS: Term = {
  expected: 'an EVM address with a valid checksum',
  fits: (value) => typeof value === 'string' && isEvmAddress(value) && !failsChecksum(value),
}
const TIME = wholeNumber(0, 2 ** 48 - 1, 'a Unix time in whole seconds')
const FEE = wholeNumber(0, 10_000, 'a whole number of basis points, up to 10,000')
const ESCROWS = ['0xbdea0d1bcc5966192b070fdf62ab4ef5b4420cff', '0xf96815976523e00e65be8f34ca5e64b4f41eb19c']

const TERMS: Record<keyof typeof ESCROW_RULES, Record<string, Term>> = {
  batchSettlement: {
    receiverAuthorizer: {
      expected: 'an EVM address other than zero',
      fits: (value) => typeof value === 'string' && isEvmAddress(value) && BigInt(value) > 0n,
    },
    withdrawDelay: {
      ...wholeNumber(900, 2_592_000, 'a number of seconds from 15 minutes to 30 days'),
      risk: 'the reference facilitator may refuse the channel',
    },
  },
  authCapture: {
    captureAuthorizer: ADDRESS,
    feeRecipient: ADDRESS,
    captureDeadline: TIME,
    refundDeadline: TIME,
    minFeeBps: FEE,
    maxFeeBps: FEE,
    authCaptureEscrow: {
      expected: 'an escrow contract that the reference client knows',
      fits: (value) => value === '' || (typeof value === 'string' && ESCROWS.includes(comparableAddress(value))),
      risk: 'it refuses to pay',
    },
  },
}

export function* checkEscrowTerms(extra: JsonObject, scheme: keyof typeof ESCROW_RULES): Generator<Problem> {
  for (const [key, { expected, fits, risk }] of Object.entries(TERMS[scheme])) {
    const value = extra[key]
    if (fits(value) || (risk && value === undefined)) continue
    const found = value === undefined ? 'missing' : `${quote(value)}, not ${expected}`
    yield {
      rule: ESCROW_RULES[scheme],
      path: isAbsent(value) ? ['extra'] : ['extra', key],
      message: `extra.${key} is ${found}, so ${risk ?? 'no client can make the payment'}.`,
      fix: `Set extra.${key} to ${expected}.`,
      ...(risk && { severity: 'warning' }),
    }
  }
}
