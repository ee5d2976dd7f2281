import type { Rule } from '../rule.ts'

export const TOOL_RULES: readonly Rule[] = []
