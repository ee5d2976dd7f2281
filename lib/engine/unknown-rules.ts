import { nearestName } from '../base/spelling.ts'
import { quote } from '../base/text.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import type { Overrides } from '../model/finish.ts'
import { type Problem, problemAt } from '../model/rule.ts'
import { ALL_RULES, ruleOf } from './catalog.ts'

const MAX_WARNINGS = 20

/** A warning for each code in the `rules` option that no rule has. It needs the catalog, which is slow to load. */
export function unknownRules(rules: Overrides = {}): Problem[] {
  const unknown = Object.keys(rules).filter((code) => !ruleOf(code))
  if (unknown.length === 0) return []
  const codes = ALL_RULES.map(({ code }) => code)
  return unknown.slice(0, MAX_WARNINGS).map((code) => {
    const message = `There is no rule ${quote(code)}, so its setting does nothing. The nearest is "${nearestName(code, codes)}".`
    return problemAt(ARGUMENT_RULES.unknownRule, 'rules', message)
  })
}
