import type { Connector } from '../client/connector.ts'
import { gather } from '../client/gather.ts'
import { scrub } from '../client/http/credentials.ts'
import type { Compliance, Suite } from '../model/compliance.ts'
import { finish } from '../model/finish.ts'
import type { Problem } from '../model/rule.ts'
import { buildCompliance } from './report/compliance.ts'

export interface CompliancePlan {
  suite?: Suite
  malformed?: boolean
  signal?: AbortSignal
  /** Warnings about the caller's options. */
  aboutOptions?: Problem[]
}

/** Runs a compliance suite over any transport. The options are already checked. */
export async function complianceThrough(
  connector: Connector,
  { suite = 'core', malformed = true, signal, aboutOptions = [] }: CompliancePlan,
): Promise<Compliance> {
  const { endpoint, credentials } = connector
  const startedAt = new Date().toISOString()
  const evidence = await gather(connector, { suite, malformed })
  signal?.throwIfAborted()
  const compliance = buildCompliance(evidence, { endpoint, suite, credentials, startedAt, withConduct: true })
  if (aboutOptions.length > 0) compliance.findings = finish(aboutOptions)
  return scrub(compliance, credentials)
}
