import { COMPARE_RULES } from '../compare/rules.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import type { Finding } from '../model/finding.ts'
import type { Family, Rule } from '../model/rule.ts'
import { CHECK_RULES } from '../rules/check/rules.ts'
import { CLIENT_CONFIG_RULES } from '../rules/client-config/rules.ts'
import { probeRule, SUITES } from '../rules/compliance/suites.ts'
import { CONNECTION } from '../rules/connection/rules.ts'
import { HIGRESS_RULES } from '../rules/higress/rules.ts'
import { LISTING } from '../rules/listing/rules.ts'
import { MESSAGE_RULES } from '../rules/message/rules.ts'
import { MONITOR_RULES } from '../rules/monitor/rules.ts'
import { OAUTH } from '../rules/oauth/rules.ts'
import { PROVIDER_RULES } from '../rules/providers/rules.ts'
import { RESULT_RULES } from '../rules/results/rules.ts'
import { SERVER_JSON_RULES } from '../rules/server-json/rules.ts'
import { STDIO } from '../rules/stdio/rules.ts'
import { TOOL_RULES } from '../rules/tools/rules.ts'
import { X402_RULES } from '../rules/x402/rules.ts'
import { LINT_RULES } from './lint/rules.ts'

/** Every rule that can give a finding. This file is slow to load, so the lint command imports it only on demand. */
export const ALL_RULES: readonly Rule[] = [
  ...Object.values(ARGUMENT_RULES),
  ...Object.values(CONNECTION),
  ...Object.values(STDIO),
  ...SUITES.full.map(probeRule),
  ...Object.values(OAUTH),
  ...X402_RULES,
  ...RESULT_RULES,
  ...COMPARE_RULES,
  ...Object.values(MONITOR_RULES),
  ...Object.values(LINT_RULES),
  ...TOOL_RULES,
  ...PROVIDER_RULES,
  ...SERVER_JSON_RULES,
  ...Object.values(LISTING),
  ...CLIENT_CONFIG_RULES,
  ...CHECK_RULES,
  ...MESSAGE_RULES,
  ...HIGRESS_RULES,
]

const BY_CODE = new Map(ALL_RULES.map((rule) => [rule.code, rule]))

export function ruleOf(code: string): Rule | undefined {
  return BY_CODE.get(code)
}

export function isOfFamily({ code }: Finding, ...families: Family[]): boolean {
  return families.some((family) => family === ruleOf(code)?.family)
}
