import * as z from 'zod'
import { LIMITS } from '../lib/base/limits.ts'
import type { Network } from '../lib/client/http/network.ts'
import { checkCompliance } from '../lib/engine/compliance.ts'
import { lintOptionFields } from '../lib/engine/lint/options.ts'
import {
  endpointField,
  headersField,
  probeField,
  probeToolsField,
  suiteField,
  timeoutField,
} from '../lib/engine/options.ts'
import { takeSnapshot, type ValidateOptions, validate } from '../lib/engine/validate.ts'
import type { Compliance } from '../lib/model/compliance.ts'
import type { Report } from '../lib/model/report.ts'
import { admitProbeChoice } from './access.ts'
import type { AppContext } from './context.ts'
import { limitTarget } from './rate-limit.ts'

// Every way in which a caller makes this instance look at a server goes through here, under the same limits.

const MAX_TIMEOUT_MS = 30_000

const liveRequest = {
  endpoint: endpointField,
  timeout: timeoutField(MAX_TIMEOUT_MS).optional(),
  headers: headersField.optional(),
  concurrency: z.int().min(1).max(LIMITS.inFlight).optional().describe('Requests in flight at once.'),
}

export const ValidateRequest = z.object({
  ...liveRequest,
  ...lintOptionFields,
  probe: probeField.optional(),
  probeTools: probeToolsField.optional(),
})

export const ComplianceRequest = z.object({ ...liveRequest, suite: suiteField.optional() })

/** These come from the instance, never from a request. */
function instanceOptions(c: AppContext): Network & { allowPrivate: boolean } {
  const { fetch, resolve } = c.var.platform
  return { fetch, resolve, allowPrivate: c.var.settings.allowPrivate }
}

type ValidateInput = z.output<typeof ValidateRequest>

async function admitted(c: AppContext, request: ValidateInput): Promise<ValidateOptions> {
  await admitProbeChoice(c, request)
  await limitTarget(c, request.endpoint)
  return { ...request, ...instanceOptions(c) }
}

export async function validateFor(c: AppContext, request: ValidateInput): Promise<Report> {
  return validate(await admitted(c, request))
}

export async function snapshotFor(c: AppContext, request: ValidateInput): Promise<Report> {
  return takeSnapshot(await admitted(c, request))
}

export async function checkComplianceFor(
  c: AppContext,
  request: z.output<typeof ComplianceRequest>,
): Promise<Compliance> {
  await limitTarget(c, request.endpoint)
  return checkCompliance({ ...request, ...instanceOptions(c) })
}
