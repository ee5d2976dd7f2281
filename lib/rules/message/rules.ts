import type { Rule } from '../rule.ts'

export const MESSAGE_RULES: readonly Rule[] = []
