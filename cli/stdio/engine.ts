import { complianceThrough } from '../../lib/engine/compliance-run.ts'
import { type InspectPlan, inspectThrough } from '../../lib/engine/inspect-server.ts'
import type { Compliance } from '../../lib/model/compliance.ts'
import type { Report } from '../../lib/model/report.ts'
import { type Planned, planCompliance, planInspection } from './plan.ts'

export async function runInspection({ connector, plan }: Planned<InspectPlan>): Promise<Report> {
  const { report } = await inspectThrough(connector, plan)
  plan.signal?.throwIfAborted()
  return report
}

/** The report on a stdio server. The arguments are those of `planInspection`. */
export async function inspectCommand(input: object, inDepth: boolean): Promise<Report> {
  return runInspection(planInspection(input, inDepth))
}

export async function complianceOfCommand(input: object): Promise<Compliance> {
  const { connector, plan } = planCompliance(input)
  return complianceThrough(connector, plan)
}
