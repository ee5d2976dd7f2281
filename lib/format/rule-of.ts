import { ALL_RULES } from '../engine/catalog.ts'
import type { Rule } from '../model/rule.ts'

const BY_CODE = new Map(ALL_RULES.map((rule) => [rule.code, rule]))

export function ruleOf(code: string): Rule | undefined {
  return BY_CODE.get(code)
}
