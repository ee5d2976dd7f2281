import type { Rule } from '../rule.ts'

export const PROVIDER_RULES: readonly Rule[] = []
