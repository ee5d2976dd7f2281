import type { Rule } from '../rule.ts'

export const CLIENT_CONFIG_RULES: readonly Rule[] = []
