import { lintWithin } from './lint-text.ts'
import type { LintArguments, LintResult } from './types.ts'

export type { LintArguments, LintOptions, LintResult, LintType, RuleSetting } from './types.ts'

/**
 * Lints tool definitions, a server.json, a client config, an x402 payment request, a Higress config or a JSON-RPC message.
 * Nothing is contacted. A syntax error is a finding. Bad arguments and an unknown shape throw an `InputError`.
 *
 * @example
 * const text = '[{ "name": "books.find", "inputSchema": { "type": "object" } }]'
 * lint({ text, targets: ['anthropic'] }).verdict // 'fail', since Anthropic allows no dot in a name
 */
export function lint(options: LintArguments): LintResult {
  return lintWithin(options).result
}
