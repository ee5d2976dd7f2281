import * as z from 'zod'
import { type OptionSpec, VALIDATE_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema } from '../../lib/engine/options.ts'
import { COMPLIANCE_RENDERERS } from '../../lib/format/renderers.ts'
import { ONE_SHOT } from '../access.ts'
import { FormatQuery, formatField, respondAs, TEXT_TYPES } from '../formats.ts'
import { ComplianceRequest, checkComplianceFor, instanceField, ValidateRequest, validateFor } from '../live.ts'
import { reportFormatField, respondWithReport } from '../report-response.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { ComplianceSchema, ReportSchema } from '../schemas/report.ts'

export const liveRoutes: Router = createRouter()

/** Text that is no number stays as it is, for the field to refuse. */
const asNumber = (text: unknown): unknown =>
  typeof text === 'string' && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text

const commaList = z.string().transform((text) => text.split(',').flatMap((item) => item.trim() || []))

/** An option as a query parameter. An object has no such form, so it needs a POST. */
function queryField(spec: OptionSpec): z.ZodType | undefined {
  const { takes, about } = spec
  if (takes === 'headers' || takes === 'oauth' || takes === 'ruleSettings' || takes === 'profiles') return undefined
  if (takes === 'list' || takes === 'words') return commaList.describe(`${about} Separate them with commas.`)
  if (takes === 'switch') return z.stringbool().describe(about)
  return takes === 'count' || takes === 'timeout' ? z.preprocess(asNumber, instanceField(spec)) : instanceField(spec)
}

const ValidateQuery = optionsSchema(VALIDATE_OPTIONS, queryField).extend({ format: reportFormatField })

const VALIDATE = {
  path: '/v1/validate',
  tag: 'Live servers',
  description:
    '`probe: "all"` and `probeTools` need a POST with the admin token. Without that token, `malformed` sends nothing. The header `report-receipt` of a JSON answer lets you share the report.',
  access: ONE_SHOT,
  responses: {
    200: {
      description: 'The report, for a broken server too.',
      json: ReportSchema,
      text: [...TEXT_TYPES, 'text/html'],
    },
  },
}

addRoute(liveRoutes, {
  ...VALIDATE,
  method: 'get',
  summary: 'Validate a live server',
  query: ValidateQuery,
  passesOn: true,
  handle: async (c, { query }) => respondWithReport(c, query, await validateFor(c, query)),
})

addRoute(liveRoutes, {
  ...VALIDATE,
  method: 'post',
  summary: 'Validate a live server, with every option',
  query: z.object({ format: reportFormatField }),
  body: ValidateRequest.extend({ format: reportFormatField }).meta({ id: 'ValidateRequest' }),
  passesOn: true,
  handle: async (c, { query, body }) =>
    respondWithReport(c, { ...body, format: query.format ?? body.format }, await validateFor(c, body)),
})

addRoute(liveRoutes, {
  method: 'post',
  path: '/v1/compliance',
  tag: 'Live servers',
  summary: 'Check how a server follows the specification',
  description:
    "None of the server's tools is called. Without the admin token, the probes that send broken bodies are skipped.",
  access: ONE_SHOT,
  query: FormatQuery,
  body: ComplianceRequest.extend({ format: formatField }).meta({ id: 'ComplianceRequest' }),
  passesOn: true,
  responses: {
    200: { description: 'The results, for a broken server too.', json: ComplianceSchema, text: TEXT_TYPES },
  },
  handle: async (c, { query, body }) =>
    respondAs(c, query.format ?? body.format, await checkComplianceFor(c, body), COMPLIANCE_RENDERERS),
})
