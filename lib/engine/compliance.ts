import type { Connector } from '../client/connector.ts'
import { gather } from '../client/gather.ts'
import { scrub } from '../client/http/credentials.ts'
import { assertAllowed } from '../client/http/guard.ts'
import { createHttpConnector } from '../client/http-connector.ts'
import type { Compliance, Suite } from '../model/compliance.ts'
import { parseInput } from '../model/parse-input.ts'
import type { LiveOptions } from './live-options.ts'
import { COMPLIANCE_OPTIONS } from './option-table.ts'
import { optionsSchema, runtimeFields } from './options.ts'
import { buildCompliance } from './report/compliance.ts'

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
  return complianceThrough(createHttpConnector(options), options)
}

/** Runs a compliance suite over any transport. The options are already checked. */
export async function complianceThrough(
  connector: Connector,
  { suite = 'core', malformed = true, signal }: Pick<ComplianceOptions, 'suite' | 'malformed' | 'signal'>,
): Promise<Compliance> {
  const { endpoint, credentials } = connector
  const startedAt = new Date().toISOString()
  const evidence = await gather(connector, { suite, malformed })
  signal?.throwIfAborted()
  return scrub(buildCompliance(evidence, { endpoint, suite, credentials, startedAt, withConduct: true }), credentials)
}
