import type { Rule } from '../rule.ts'

export const HIGRESS_RULES: readonly Rule[] = []
