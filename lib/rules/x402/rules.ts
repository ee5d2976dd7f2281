import type { Rule } from '../../model/rule.ts'
import { ASSET_RULES, PAY_TO_RULES } from './address-check.ts'
import { BAZAAR_RULES } from './bazaar.ts'
import { PROBE_RULES } from './carrier.ts'
import { ESCROW_RULES } from './escrow.ts'
import { EXTRA_RULES } from './extra.ts'
import { MEMBER_RULES } from './members.ts'
import { NETWORK_RULES } from './network-check.ts'
import { AMOUNT_RULES, SCHEME_RULES, TIMEOUT_RULES } from './option.ts'
import { PAYMENT_REQUIRED_RULES } from './payment-required.ts'
import { RESOURCE_RULES } from './resource.ts'
import { SPENDING_RULES } from './spending.ts'

export const X402_RULES: readonly Rule[] = [
  PAYMENT_REQUIRED_RULES,
  RESOURCE_RULES,
  SCHEME_RULES,
  NETWORK_RULES,
  AMOUNT_RULES,
  ASSET_RULES,
  PAY_TO_RULES,
  TIMEOUT_RULES,
  EXTRA_RULES,
  ESCROW_RULES,
  MEMBER_RULES,
  SPENDING_RULES,
  BAZAAR_RULES,
  PROBE_RULES,
]
  .flatMap(Object.values)
  .sort((a, b) => (a.code < b.code ? -1 : 1))
