import { formatUnits } from 'viem'
import { plural, quote, thousands } from '../../base/text.ts'
import type { PaymentTerms } from '../../model/report.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { networkFamily } from './networks.ts'
import { atomicUnits } from './price.ts'
import { SOURCES } from './sources.ts'
import { findNearToken, findToken, type Token, tokenOnChain } from './tokens.ts'

/** In whole tokens. Every token that we know is worth about a dollar. */
const ABSURD_PRICE = 100_000

export const SPENDING_RULES = defineRules(
  { family: 'payment', severity: 'info', source: SOURCES.core },
  {
    absurd: {
      code: 'PAY-065',
      severity: 'warning',
      title: `The price is ${thousands(ABSURD_PRICE)} tokens or more`,
      source: SOURCES.v2,
      fix: "Multiply the price by ten to the power of the token's own decimals.",
    },
    overLimit: {
      code: 'PAY-066',
      title: "The price is above the reference client's default limit",
      fix: 'Tell payers to raise spendControls.maxAmountPerPayment.',
    },
    nearToken: {
      code: 'PAY-075',
      severity: 'warning',
      title: 'asset is one character off a known token',
      source: SOURCES.v2,
      fix: 'Copy the address again from its source.',
    },
    notDefault: {
      code: 'PAY-076',
      title: 'The reference client does not pay in this token by default',
      fix: "Offer the chain's default token too, or tell payers to add this one to spendControls.allowedAssets.",
    },
  },
)

function amountProblem(units: bigint, token: Token, field: string): Problem | undefined {
  const one = 10n ** BigInt(token.decimals)
  const price = `${field} comes to ${formatUnits(units, token.decimals)} ${token.symbol}`
  if (units >= BigInt(ABSURD_PRICE) * one) {
    const message = `${price}, which nobody will pay for a call. The token has ${plural(token.decimals, 'decimal')}.`
    return { rule: SPENDING_RULES.absurd, path: [field], message }
  }
  if (units <= one || !token.isDefault) return undefined
  const message = `${price}. The reference client refuses more than $1 unless its user raises the limit.`
  return { rule: SPENDING_RULES.overLimit, path: [field], message }
}

function tokenProblem(network: string, asset: string, token: Token | undefined): Problem | undefined {
  if (token?.isDefault) return undefined
  const path = ['asset']
  const near = token ? undefined : findNearToken(network, asset)
  if (near) {
    const message = `asset is ${quote(asset)}, one character off ${tokenOnChain(near)}. That is almost surely a typing mistake, and no payment will arrive.`
    return { rule: SPENDING_RULES.nearToken, path, message, fix: `Set it to "${near.address}".` }
  }
  const what = token ? tokenOnChain(token) : quote(asset)
  const message = `asset is ${what}, which is not a default token of the reference client. It refuses this option unless its user allows the token.`
  return { rule: SPENDING_RULES.notDefault, path, message }
}

/** Checks what an option would spend. `field` is the name of its amount. */
export function checkSpending({ asset, amount }: PaymentTerms, network: string | null, field: string): Problem[] {
  if (network === null || asset === null || networkFamily(network) === 'other') return []
  const [token, units] = [findToken(network, asset), atomicUnits(amount)]
  const problems = [
    tokenProblem(network, asset, token),
    token && units ? amountProblem(units, token, field) : undefined,
  ]
  return problems.filter((problem) => problem !== undefined)
}
