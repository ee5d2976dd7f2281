import { COMPARE_RULES } from '../compare/rules.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import type { Rule } from '../model/rule.ts'
import { CLIENT_CONFIG_RULES } from '../rules/client-config/rules.ts'
import { HIGRESS_RULES } from '../rules/higress/rules.ts'
import { MESSAGE_RULES } from '../rules/message/rules.ts'
import { MONITOR_RULES } from '../rules/monitor.ts'
import { PROVIDER_RULES } from '../rules/providers/rules.ts'
import { SERVER_JSON_RULES } from '../rules/server-json/rules.ts'
import { TOOL_RULES } from '../rules/tools/rules.ts'
import { LINT_RULES } from './lint/rules.ts'
import { LIVE_RULES } from './report/rules.ts'

/** Every rule that can give a finding. */
export const ALL_RULES: readonly Rule[] = [
  ...Object.values(ARGUMENT_RULES),
  ...LIVE_RULES,
  ...COMPARE_RULES,
  ...Object.values(MONITOR_RULES),
  ...Object.values(LINT_RULES),
  ...TOOL_RULES,
  ...PROVIDER_RULES,
  ...SERVER_JSON_RULES,
  ...CLIENT_CONFIG_RULES,
  ...MESSAGE_RULES,
  ...HIGRESS_RULES,
]
