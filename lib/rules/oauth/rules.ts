import type { Rule } from '../rule.ts'

export const OAUTH_RULES: readonly Rule[] = []
