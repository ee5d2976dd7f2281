import { gather } from '../client/gather.ts'
import { createHttpClient } from '../client/http/client.ts'
import { scrub } from '../client/http/credentials.ts'
import { assertAllowed } from '../client/http/guard.ts'
import type { Compliance, Suite } from '../model/compliance.ts'
import { parseInput } from '../model/parse-input.ts'
import type { LiveOptions } from './live-options.ts'
import { COMPLIANCE_OPTIONS } from './option-table.ts'
import { optionsSchema, runtimeFields } from './options.ts'
import { buildCompliance } from './report/compliance.ts'

export interface ComplianceOptions extends LiveOptions {
  /** `core` by default. */
  suite?: Suite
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
  const { endpoint, suite = 'core', allowPrivate = true, resolve, signal } = options
  await assertAllowed(endpoint, { allowPrivate, resolve })
  const startedAt = new Date().toISOString()
  const http = createHttpClient(options)
  const { credentials } = http
  const evidence = await gather(http, { suite })
  signal?.throwIfAborted()
  return scrub(buildCompliance(evidence, { endpoint, suite, credentials, startedAt }), credentials)
}
