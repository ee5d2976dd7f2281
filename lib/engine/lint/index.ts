import { parseInput } from '../../model/parse-input.ts'
import { LINT_FILE_OPTIONS } from '../option-table.ts'
import { optionsSchema } from '../options.ts'
import { lintFile } from './file.ts'
import { setUpLint } from './options.ts'
import { readSource } from './source.ts'
import type { LintArguments, LintResult } from './types.ts'

export type { LintArguments, LintOptions, LintResult, LintType, RuleSetting } from './types.ts'

const ArgumentsSchema = optionsSchema(LINT_FILE_OPTIONS)

/**
 * Lints tool definitions, a server.json, a client config, an x402 payment request, a Higress config or a JSON-RPC message.
 * Nothing is contacted. A syntax error is a finding. Bad arguments and an unknown shape throw an `InputError`.
 *
 * @example
 * const text = '[{ "name": "books.find", "inputSchema": { "type": "object" } }]'
 * lint({ text, targets: ['anthropic'] }).verdict // 'fail', since Anthropic allows no dot in a name
 */
export function lint(options: LintArguments): LintResult {
  const given = parseInput(ArgumentsSchema, options)
  return lintFile(readSource(given), setUpLint(given)).result
}
