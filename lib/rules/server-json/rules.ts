import type { Rule } from '../rule.ts'

export const SERVER_JSON_RULES: readonly Rule[] = []
