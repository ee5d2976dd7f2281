import type { Finding, Verdict } from '../../model/finding.ts'
import type { RuleSetting } from '../../model/finish.ts'
import type { Tokens } from '../../model/tokens.ts'
import type { McpHost } from '../../rules/client-config/hosts.ts'
import type { Fit } from './fit.ts'

export type { RuleSetting }

export interface LintOptions {
  /** The providers and hosts that tools must work with, such as `anthropic` and `openai`. */
  targets?: string[]
  /** Adds the target `generic-strict`, which is what every major provider accepts, and your own profiles. */
  portable?: boolean
  /** `strict` adds the constraints of each target's strict mode. */
  mode?: 'default' | 'strict'
  /** More tokens than this, in all the tools together, is an error. The count is an estimate. */
  maxTokens?: number
  /** Another severity for a rule, or `off`, by its code. */
  rules?: Record<string, RuleSetting>
  /** Your own profiles, as a list or by id, which `targets` can then name. */
  profiles?: unknown[] | Record<string, unknown>
}

export const LINT_TYPES = ['tools', 'server-json', 'client-config', 'payment', 'higress', 'message'] as const
export type LintType = (typeof LINT_TYPES)[number]

export interface LintSource {
  text: string
  /** Becomes the `file` of each finding, and tells which host reads a client config. */
  filename?: string
  /** Detected from the shape when absent. */
  type?: LintType
  /** The program that reads a client config, such as `vscode`. Inferred from `filename` when absent. */
  host?: McpHost
  /** The MCP revision to judge by. When absent, the one that the file shows, or else 2025-11-25. */
  protocolVersion?: string
  /** For a JSON-RPC response, the method that it answers. When absent, the one that its tools or payment request show. */
  method?: string
}

export interface LintArguments extends LintSource, LintOptions {}

export interface LintResult {
  type: LintType
  verdict: Exclude<Verdict, 'unknown'>
  /** In the order of the text. */
  findings: Finding[]
  /** The host that a client config was judged for, if one is known. */
  host?: string
  /** The MCP revision that tools or a message were judged by. */
  protocolVersion?: string
  toolCount?: number
  /** The estimated size of the tools. */
  tokens?: Tokens
  /** The tools against the targets, when there are both. */
  fit?: Fit
}
