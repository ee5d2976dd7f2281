import { assertAllowed } from '../client/http/guard.ts'
import { createHttpConnector } from '../client/http-connector.ts'
import type { Compliance, Suite } from '../model/compliance.ts'
import { parseInput } from '../model/parse-input.ts'
import { complianceThrough } from './compliance-run.ts'
import type { LiveOptions } from './live-options.ts'
import { COMPLIANCE_OPTIONS } from './option-table.ts'
import { optionsSchema, runtimeFields } from './options.ts'
import { misspeltOptions } from './unknown-options.ts'

export interface ComplianceOptions extends LiveOptions {
  /** `core` by default. */
  suite?: Suite
  /** False keeps the broken bodies, which end the process of some servers, out of the `full` suite. */
  malformed?: boolean
}

const OptionsSchema = optionsSchema(COMPLIANCE_OPTIONS).extend(runtimeFields)

/**
 * Checks how a server follows the specification. It calls none of the server's tools.
 *
 * @example
 * const { summary } = await checkCompliance({ endpoint: 'https://example.com/mcp', suite: 'full' })
 */
export async function checkCompliance(input: ComplianceOptions): Promise<Compliance> {
  const options = parseInput(OptionsSchema, input ?? {})
  const { endpoint, allowPrivate = true, resolve } = options
  await assertAllowed(endpoint, { allowPrivate, resolve })
  const aboutOptions = misspeltOptions(OptionsSchema, input)
  return complianceThrough(createHttpConnector(options), { ...options, aboutOptions })
}
