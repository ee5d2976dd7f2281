import { withoutBom } from '../base/parse/decode.ts'
import type { Finding } from '../model/finding.ts'
import { finish } from '../model/finish.ts'
import { parseInput } from '../model/parse-input.ts'
import { LATEST_LEGACY } from '../model/revisions.ts'
import { checkHigress } from '../rules/higress/check.ts'
import { setUpLint } from './lint/options.ts'
import type { LintOptions } from './lint/types.ts'
import { HIGRESS_OPTIONS } from './option-table.ts'
import { optionsSchema } from './options.ts'
import { misspeltOptions } from './unknown-options.ts'
import { unknownRules } from './unknown-rules.ts'

export interface HigressOptions extends LintOptions {
  /** The config, as YAML or JSON. */
  text: string
}

export interface HigressValidation {
  /** Whether Higress loads the config. Warnings, the lint of its tools and the `rules` option play no part. */
  isValid: boolean
  /** The first reason why it does not load. */
  error: string | null
  /** Empty if it does not load. */
  serverName: string
  /** Whether it loads as a `toolSet`. */
  isComposed: boolean
  findings: Finding[]
}

const OptionsSchema = optionsSchema(HIGRESS_OPTIONS)
// `setUpLint` checks the other options.
const TextSchema = OptionsSchema.pick({ text: true })

/**
 * Says whether the Higress gateway will load an MCP server config, and whether its requests will work. Nothing is
 * contacted. Only bad arguments throw.
 *
 * @example
 * const { isValid, findings } = validateHigressConfig({ text: yaml, targets: ['openai'] })
 */
export function validateHigressConfig(options: HigressOptions): HigressValidation {
  const text = withoutBom(parseInput(TextSchema, options).text)
  const { profiles, mode, maxTokens, overrides } = setUpLint(options)
  const { problems, loaded } = checkHigress(text, { revision: LATEST_LEGACY, profiles, mode, maxTokens })
  const aboutOptions = [...misspeltOptions(OptionsSchema, options), ...unknownRules(overrides)]
  return {
    isValid: loaded !== undefined,
    error: loaded ? null : (problems[0]?.message ?? null),
    serverName: loaded?.name ?? '',
    isComposed: loaded?.isComposed ?? false,
    findings: [...finish(problems, { text, overrides }), ...finish(aboutOptions, { overrides })],
  }
}
