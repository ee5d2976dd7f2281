import type { Rule } from '../rules/rule.ts'

export const COMPARE_RULES: readonly Rule[] = []
