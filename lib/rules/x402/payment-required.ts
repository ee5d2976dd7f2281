import { describeType, dig, isObject, type JsonObject, listOf } from '../../base/json/value.ts'
import { plural } from '../../base/text.ts'
import { keepWorst } from '../../model/cap.ts'
import type { PaymentOption, PaymentTerms, ToolPayment } from '../../model/report.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { MAX_OPTIONS } from '../../model/tool-outcome.ts'
import { bazaarProblem } from './bazaar.ts'
import { fieldProblem, isAbsent, type X402Version } from './fields.ts'
import { checkRequestMembers } from './members.ts'
import { checkOption } from './option.ts'
import { checkResource } from './resource.ts'
import { PAYMENT } from './sources.ts'

export const MAX_PROBLEMS = 100

const SEND_PAYMENT_REQUIRED = 'Send a PaymentRequired object with x402Version, resource and accepts.'
const SET_VERSION = 'Set x402Version to the number 2.'
const LIST_OPTIONS = 'Send accepts as an array with one object for each way to pay.'

export const PAYMENT_REQUIRED_RULES = defineRules(PAYMENT, {
  missing: { code: 'PAY-001', title: 'The payment request is missing', fix: SEND_PAYMENT_REQUIRED },
  notObject: { code: 'PAY-002', title: 'The payment request is not an object', fix: SEND_PAYMENT_REQUIRED },
  tooManyProblems: {
    code: 'PAY-003',
    severity: 'info',
    title: 'Some payment findings were left out',
    fix: 'Fix those that are shown, and check again.',
  },
  noVersion: { code: 'PAY-010', title: 'x402Version is missing', fix: SET_VERSION },
  versionType: { code: 'PAY-011', title: 'x402Version is not a number', fix: SET_VERSION },
  version: { code: 'PAY-012', title: 'x402Version is not 2 (a warning for version 1)', fix: SET_VERSION },
  noAccepts: { code: 'PAY-030', title: 'accepts is missing', fix: LIST_OPTIONS },
  acceptsType: { code: 'PAY-031', title: 'accepts is not an array', fix: LIST_OPTIONS },
  emptyAccepts: { code: 'PAY-032', title: 'accepts is empty', fix: LIST_OPTIONS },
  optionType: { code: 'PAY-033', title: 'An entry of accepts is not an object', fix: LIST_OPTIONS },
  tooManyOptions: {
    code: 'PAY-034',
    severity: 'warning',
    title: 'accepts has too many options',
    fix: `Offer at most ${plural(MAX_OPTIONS, 'option')}.`,
  },
})

/** The version to judge by. Without a usable x402Version the field names decide, so that one mistake gives one finding. */
function effectiveVersion(paymentRequired: JsonObject): X402Version {
  if (paymentRequired.x402Version === 1 || paymentRequired.x402Version === 2) return paymentRequired.x402Version
  const first = dig(paymentRequired, 'accepts', 0)
  return isObject(first) && 'maxAmountRequired' in first && !('amount' in first) ? 1 : 2
}

function versionProblem(version: unknown): Problem | undefined {
  const path = ['x402Version']
  const { noVersion: missing, versionType: wrongType, version: rule } = PAYMENT_REQUIRED_RULES
  if (typeof version !== 'number') return fieldProblem(version, 'number', path, { missing, wrongType })
  if (version === 2) return undefined
  if (version !== 1) return { rule, path, message: `x402Version is ${version}, which no client knows.` }
  return {
    rule,
    path,
    severity: 'warning',
    message: 'The payment request uses x402 version 1, so clients that speak only version 2 cannot pay it.',
    fix: 'Move to version 2: a resource object, CAIP-2 networks, and amount for maxAmountRequired.',
  }
}

function acceptsProblem(accepts: unknown, maxOptions: number): Problem | undefined {
  const path = ['accepts']
  if (!Array.isArray(accepts) || accepts.length === 0) {
    const { noAccepts, acceptsType, emptyAccepts } = PAYMENT_REQUIRED_RULES
    const [rule, found] = Array.isArray(accepts)
      ? [emptyAccepts, 'empty']
      : [isAbsent(accepts) ? noAccepts : acceptsType, describeType(accepts)]
    return { rule, path, message: `accepts is ${found}, so the payment request lists no way to pay.` }
  }
  if (accepts.length <= maxOptions) return undefined
  const limit =
    maxOptions === MAX_OPTIONS ? "the reference client's limit" : "this payment request's share of the run's limit"
  const message = `accepts has ${plural(accepts.length, 'option')}, past ${limit} (${plural(maxOptions, 'option')}). The rest were not checked.`
  return { rule: PAYMENT_REQUIRED_RULES.tooManyOptions, path, message }
}

function checkOptions(accepts: unknown[], version: X402Version): { problems: Problem[]; options: PaymentOption[] } {
  const options: PaymentOption[] = []
  const problems = accepts.flatMap((entry, index) => {
    const path = ['accepts', index]
    if (!isObject(entry)) {
      const message = `This option is ${describeType(entry)}, not an object, so clients reject the payment request.`
      return { rule: PAYMENT_REQUIRED_RULES.optionType, path, message }
    }
    const checked = checkOption(entry, version)
    options.push(checked.option)
    return checked.problems.map((problem): Problem => ({ ...problem, path: [...path, ...problem.path] }))
  })
  return { problems, options }
}

function tooMany(leftOut: number): Problem {
  const message = `${plural(leftOut, 'more finding')} passed the limit of ${MAX_PROBLEMS} for one payment request.`
  return { rule: PAYMENT_REQUIRED_RULES.tooManyProblems, path: [], message }
}

function summarise(version: unknown, resource: unknown, options: PaymentOption[]): ToolPayment {
  const byNetwork = new Map<string, PaymentTerms>()
  for (const { network, valid: _valid, price: _price, ...terms } of options) {
    if (network !== null && !byNetwork.has(network)) byNetwork.set(network, terms)
  }
  return {
    x402Version: typeof version === 'number' ? version : null,
    resource: resource ?? null,
    networks: [...byNetwork.keys()],
    options,
    byNetwork: Object.fromEntries(byNetwork),
  }
}

/** Checks a `PaymentRequired` object of x402 version 1 or 2. Paths are relative to it. */
export function checkPaymentRequired(
  paymentRequired: unknown,
  maxOptions: number = MAX_OPTIONS,
): { problems: Problem[]; payment: ToolPayment } {
  if (!isObject(paymentRequired)) {
    const rule = isAbsent(paymentRequired) ? PAYMENT_REQUIRED_RULES.missing : PAYMENT_REQUIRED_RULES.notObject
    const message = `Payment is required, but the payment request is ${describeType(paymentRequired)}, so a client cannot learn how to pay.`
    return { problems: [{ rule, path: [], message }], payment: summarise(null, null, []) }
  }
  const version = effectiveVersion(paymentRequired)
  const { problems, options } = checkOptions(listOf(paymentRequired.accepts).slice(0, maxOptions), version)
  const general = [
    versionProblem(paymentRequired.x402Version),
    ...(version === 2 ? checkResource(paymentRequired.resource) : []),
    acceptsProblem(paymentRequired.accepts, maxOptions),
    ...checkRequestMembers(paymentRequired, version),
    version === 2 ? bazaarProblem(paymentRequired) : undefined,
  ]
  const resource = version === 2 ? paymentRequired.resource : dig(paymentRequired, 'accepts', 0, 'resource')
  return {
    problems: [...general.filter((problem) => problem !== undefined), ...keepWorst(problems, MAX_PROBLEMS, tooMany)],
    payment: summarise(paymentRequired.x402Version, resource, options),
  }
}
