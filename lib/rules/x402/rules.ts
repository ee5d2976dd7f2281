import type { Rule } from '../rule.ts'

export const X402_RULES: readonly Rule[] = []
