import { refuse } from '../../model/parse-input.ts'
import { checkHigress, checkWasmPlugins, looksLikeWasmPlugin } from '../../rules/higress/check.ts'
import { chooseRevision, type FileCheck } from './file-check.ts'
import { LINT_RULES } from './rules.ts'

const NO_CONFIG = 'This WasmPlugin holds no MCP config in spec.defaultConfig or spec.matchRules[].config.'

export const checkHigressFile: FileCheck = (input) => {
  const { revision, notes } = chooseRevision(input)
  const { name, text, profiles, mode, maxTokens } = input
  const check = looksLikeWasmPlugin(text) ? checkWasmPlugins : checkHigress
  const { problems, secrets } =
    check(text, { revision, profiles, mode, maxTokens }) ?? refuse(LINT_RULES.notOfType, name, NO_CONFIG)
  return { problems: notes.concat(problems), secrets }
}
