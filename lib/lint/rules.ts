import type { Rule } from '../rules/rule.ts'

export const LINT_RULES: readonly Rule[] = []
