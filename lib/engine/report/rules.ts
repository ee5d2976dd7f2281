import type { Finding } from '../../model/finding.ts'
import type { Family, Rule } from '../../model/rule.ts'
import { ruleOf, SUITES } from '../../rules/compliance/suites.ts'
import { CONNECTION } from '../../rules/connection/rules.ts'
import { OAUTH } from '../../rules/oauth/rules.ts'
import { X402_RULES } from '../../rules/x402/rules.ts'

/** The rules that judge a live server. They stand apart so that handling a report does not load the whole catalog. */
export const LIVE_RULES: readonly Rule[] = [
  ...Object.values(CONNECTION),
  ...SUITES.full.map(ruleOf),
  ...Object.values(OAUTH),
  ...X402_RULES,
]

type LiveFamily = Extract<Family, 'connection' | 'compliance' | 'oauth' | 'tool-call' | 'payment'>

const FAMILIES = new Map(LIVE_RULES.map(({ code, family }) => [code, family]))

/** Whether a finding's rule is of one of these families. A finding has only its code, so the rule is found by that. */
export function isOfFamily({ code }: Finding, ...families: LiveFamily[]): boolean {
  return families.some((family) => family === FAMILIES.get(code))
}
