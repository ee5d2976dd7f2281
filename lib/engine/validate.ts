import { assertAllowed } from '../client/http/guard.ts'
import type { ProbePolicy } from '../client/policy.ts'
import { parseInput } from '../model/parse-input.ts'
import type { Report } from '../model/report.ts'
import { inspectServer } from './inspect-server.ts'
import type { LintOptions } from './lint/types.ts'
import type { LiveOptions } from './live-options.ts'
import { VALIDATE_OPTIONS } from './option-table.ts'
import { optionsSchema, runtimeFields } from './options.ts'
import { misspeltOptions } from './unknown-options.ts'

export interface ValidateOptions extends LiveOptions, LintOptions {
  /** Which tools are called, without payment. `auto` by default, or `read-only` with credentials. */
  probe?: ProbePolicy
  /** Tools to call besides those of `probe`, even if they may change things. */
  probeTools?: string[]
  /** Also send broken bodies, last. They end the process of some servers. */
  malformed?: boolean
}

const OptionsSchema = optionsSchema(VALIDATE_OPTIONS).extend(runtimeFields)

async function checkedInspection(input: ValidateOptions | undefined, inDepth: boolean): Promise<Report> {
  const options = parseInput(OptionsSchema, input ?? {})
  await assertAllowed(options.endpoint, { allowPrivate: options.allowPrivate ?? true, resolve: options.resolve })
  const aboutOptions = misspeltOptions(OptionsSchema, input)
  const { report } = await inspectServer({ ...options, aboutOptions, compliance: inDepth, lint: inDepth })
  options.signal?.throwIfAborted()
  return report
}

/**
 * Inspects a live server: its lists, OAuth metadata and x402 payment requests, the `full` compliance suite and a lint of its tools.
 * Bad arguments throw an `InputError`. Whatever the server does, the result is a report.
 *
 * @example
 * const { verdict, findings } = await validate({ endpoint: 'https://example.com/mcp', targets: ['openai'] })
 */
export function validate(options: ValidateOptions): Promise<Report> {
  return checkedInspection(options, true)
}

/** As `validate`, without compliance and lint. */
export function takeSnapshot(options: ValidateOptions): Promise<Report> {
  return checkedInspection(options, false)
}
