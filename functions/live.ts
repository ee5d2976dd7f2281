import type * as z from 'zod'
import type { Network } from '../lib/client/http/network.ts'
import { checkCompliance } from '../lib/engine/compliance.ts'
import { COMPLIANCE_OPTIONS, type OptionSpec, VALIDATE_OPTIONS } from '../lib/engine/option-table.ts'
import { optionsSchema, schemaOfOption } from '../lib/engine/options.ts'
import { takeSnapshot, type ValidateOptions, validate } from '../lib/engine/validate.ts'
import type { Compliance } from '../lib/model/compliance.ts'
import type { Report } from '../lib/model/report.ts'
import { admitProbeChoice, maySendBrokenBodies } from './access.ts'
import type { AppContext } from './context.ts'
import { limitTarget } from './rate-limit.ts'

// The routes and /mcp contact servers through these functions, so the same limits hold for both.

export const instanceField = (spec: OptionSpec): z.ZodType =>
  schemaOfOption({ ...spec, max: spec.instanceMax ?? spec.max })

export const ValidateRequest = optionsSchema(VALIDATE_OPTIONS, instanceField)
export const ComplianceRequest = optionsSchema(COMPLIANCE_OPTIONS, instanceField)

/** The options that come from the instance, never from a request. */
export function instanceOptions(c: AppContext): Network & { allowPrivate: boolean } {
  const { fetch, resolve } = c.var.platform
  return { fetch, resolve, allowPrivate: c.var.settings.allowPrivate }
}

type ValidateInput = z.output<typeof ValidateRequest>

async function admitted(c: AppContext, request: ValidateInput): Promise<ValidateOptions> {
  await admitProbeChoice(c, request)
  await limitTarget(c, request.endpoint)
  const malformed = request.malformed && (await maySendBrokenBodies(c))
  return { ...request, malformed, ...instanceOptions(c) }
}

export async function validateFor(c: AppContext, request: ValidateInput): Promise<Report> {
  return validate(await admitted(c, request))
}

export async function snapshotFor(c: AppContext, request: ValidateInput): Promise<Report> {
  return takeSnapshot(await admitted(c, request))
}

export async function checkComplianceFor(
  c: AppContext,
  request: z.output<typeof ComplianceRequest> & Pick<ValidateOptions, 'grantStore'>,
): Promise<Compliance> {
  await limitTarget(c, request.endpoint)
  const malformed = request.malformed !== false && (await maySendBrokenBodies(c))
  return checkCompliance({ ...request, malformed, ...instanceOptions(c) })
}
