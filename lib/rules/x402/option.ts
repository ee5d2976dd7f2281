import { isObject, type JsonObject, stringOrNull } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import type { PaymentOption, PaymentTerms } from '../../model/report.ts'
import { defineRules, isError, type Problem, type Rule } from '../../model/rule.ts'
import { assetProblem, payToProblem } from './address-check.ts'
import { checkExtra } from './extra.ts'
import { fieldProblem, isAbsent, type X402Version } from './fields.ts'
import { checkOptionMembers } from './members.ts'
import { networkProblem } from './network-check.ts'
import { networkFamily, takesDecimalAmount } from './networks.ts'
import { atomicUnits, describePrice } from './price.ts'
import { checkOptionResource } from './resource.ts'
import { PAYMENT } from './sources.ts'
import { checkSpending } from './spending.ts'

const SCHEMES = ['exact', 'upto', 'batch-settlement', 'auth-capture']
const SET_SCHEME = `Set scheme to one of: ${SCHEMES.join(', ')}.`
const SET_AMOUNT = 'Give the price in the token\'s smallest unit, as a string of digits: "10000" is 0.01 USDC.'
const SET_TIMEOUT = 'Set maxTimeoutSeconds to a whole number of seconds, such as 60.'

export const SCHEME_RULES = defineRules(
  { ...PAYMENT, fix: SET_SCHEME },
  {
    missing: { code: 'PAY-040', title: 'scheme is missing' },
    wrongType: { code: 'PAY-041', title: 'scheme is not a string' },
    unknown: { code: 'PAY-042', title: 'scheme is not a known one' },
  },
)

export const AMOUNT_RULES = defineRules(PAYMENT, {
  missing: { code: 'PAY-060', title: 'The amount is missing', fix: SET_AMOUNT },
  wrongType: { code: 'PAY-061', title: 'The amount is not a string', fix: SET_AMOUNT },
  notDigits: { code: 'PAY-062', title: 'The amount is not a string of digits', fix: SET_AMOUNT },
  zero: {
    code: 'PAY-063',
    title: 'The amount is zero',
    fix: 'Ask for a positive amount, or serve the tool without a payment request.',
  },
  overflow: { code: 'PAY-064', title: 'The amount is more than the chain can transfer', fix: SET_AMOUNT },
})

export const TIMEOUT_RULES = defineRules(
  { ...PAYMENT, fix: SET_TIMEOUT },
  {
    missing: { code: 'PAY-090', title: 'maxTimeoutSeconds is missing' },
    wrongType: { code: 'PAY-091', title: 'maxTimeoutSeconds is not a number' },
    notPositive: { code: 'PAY-092', title: 'maxTimeoutSeconds is not positive' },
    fraction: { code: 'PAY-093', severity: 'warning', title: 'maxTimeoutSeconds is not a whole number' },
  },
)

const AMOUNT_FIELDS = { 1: 'maxAmountRequired', 2: 'amount' } as const
const AMOUNT_BITS = { evm: 256n, solana: 64n, other: undefined }

function schemeProblem(scheme: unknown): Problem | undefined {
  const path = ['scheme']
  if (typeof scheme !== 'string') return fieldProblem(scheme, 'string', path, SCHEME_RULES)
  if (SCHEMES.includes(scheme)) return undefined
  const message = `scheme is ${quote(scheme)}, which x402 does not define, so clients cannot choose this option.`
  return { rule: SCHEME_RULES.unknown, path, message }
}

function amountProblem(option: JsonObject, version: X402Version, network: string | null): Problem | undefined {
  const [field, otherField] = [AMOUNT_FIELDS[version], AMOUNT_FIELDS[version === 1 ? 2 : 1]]
  const [amount, path] = [option[field], [field]]
  if (typeof amount !== 'string') {
    const misnamed = isAbsent(amount) && !isAbsent(option[otherField])
    const fix = `Rename ${otherField} to ${field}, its name in version ${version}.`
    return { ...fieldProblem(amount, 'string', path, AMOUNT_RULES), ...(misnamed && { fix }) }
  }
  const say = (rule: Rule, why: string): Problem => ({ rule, path, message: `${field} is ${quote(amount)}, ${why}.` })
  if (!(takesDecimalAmount(network, option.asset) ? /^\d+(?:\.\d+)?$/ : /^\d+$/).test(amount)) {
    return say(AMOUNT_RULES.notDigits, 'but clients read it as a whole number of atomic units, and fail')
  }
  if (!/[1-9]/.test(amount)) return say(AMOUNT_RULES.zero, 'so there is nothing to pay')
  const [units, bits] = [atomicUnits(amount), AMOUNT_BITS[networkFamily(network)]]
  if (!bits || (units !== undefined && units < 1n << bits)) return undefined
  return say(AMOUNT_RULES.overflow, `which does not fit in the ${bits} bits of a transfer, so nobody can pay`)
}

function timeoutProblem(seconds: unknown, network: string | null): Problem | undefined {
  const path = ['maxTimeoutSeconds']
  // Cloudflare's scheme defines an absent or zero timeout as "no promise".
  if (network === 'cloudflare:402' && (isAbsent(seconds) || seconds === 0)) return undefined
  if (typeof seconds !== 'number') return fieldProblem(seconds, 'number', path, TIMEOUT_RULES)
  const found = `maxTimeoutSeconds is ${seconds}`
  if (!(seconds > 0))
    return { rule: TIMEOUT_RULES.notPositive, path, message: `${found}, so a payment expires before it is sent.` }
  if (Number.isInteger(seconds)) return undefined
  const message = `${found}. Clients that add it to a whole-second deadline fail on a fraction.`
  return { rule: TIMEOUT_RULES.fraction, path, message }
}

/** Checks one entry of `accepts`. Paths are relative to it. */
export function checkOption(entry: JsonObject, version: X402Version): { problems: Problem[]; option: PaymentOption } {
  const network = stringOrNull(entry.network)
  const terms: PaymentTerms = {
    scheme: stringOrNull(entry.scheme),
    amount: stringOrNull(entry[AMOUNT_FIELDS[version]]),
    asset: stringOrNull(entry.asset),
    payTo: stringOrNull(entry.payTo),
    maxTimeoutSeconds: typeof entry.maxTimeoutSeconds === 'number' ? entry.maxTimeoutSeconds : null,
    extra: isObject(entry.extra) ? entry.extra : null,
  }
  const problems = [
    schemeProblem(entry.scheme),
    networkProblem(entry.network, version),
    amountProblem(entry, version, network),
    assetProblem(entry.asset, network),
    payToProblem(entry.payTo, network, terms.asset),
    timeoutProblem(entry.maxTimeoutSeconds, network),
    ...checkExtra(entry.extra, terms, network),
    ...(version === 1 ? checkOptionResource(entry) : []),
    ...checkOptionMembers(entry, version),
  ].filter((problem) => problem !== undefined)
  const valid = !problems.some(isError)
  // Notes on spending limits wait until the option has no fault, and a field with an error needs no warning too.
  const isNews = ({ rule, path }: Problem): boolean =>
    rule.severity === 'info' ? problems.length === 0 : !problems.some((one) => isError(one) && one.path[0] === path[0])
  const spending = checkSpending(terms, network, AMOUNT_FIELDS[version]).filter(isNews)
  const price = describePrice({ ...terms, network })
  return { problems: [...problems, ...spending], option: { ...terms, network, valid, price } }
}
