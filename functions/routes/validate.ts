import * as z from 'zod'
import { reportAsMarkdown, reportAsText } from '../../lib/format/report.ts'
import { ONE_SHOT } from '../access.ts'
import { FormatQuery, formatField, respondAs, TEXT_TYPES } from '../formats.ts'
import { ValidateRequest, validateFor } from '../live.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { ReportSchema } from '../schemas/report.ts'

export const validateRoutes: Router = createRouter()

const { shape } = ValidateRequest

/** Text that is no number stays as it is, for the field to refuse. */
const asNumber = (text: unknown): unknown =>
  typeof text === 'string' && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text

const commaList = z.string().transform((text) => text.split(',').flatMap((item) => item.trim() || []))

const ValidateQuery = z.object({
  endpoint: shape.endpoint,
  timeout: z.preprocess(asNumber, shape.timeout).optional(),
  concurrency: z.preprocess(asNumber, shape.concurrency).optional(),
  probe: shape.probe,
  probeTools: commaList.optional().describe('Refused here: it needs a POST with the admin token.'),
  targets: commaList.optional().describe('Providers and hosts to lint the tools against, separated by commas.'),
  portable: z.stringbool().optional(),
  mode: shape.mode,
  format: formatField,
})

const COMMON = {
  path: '/v1/validate',
  tag: 'Live servers',
  access: ONE_SHOT,
  responses: { 200: { description: 'The report, for a broken server too.', json: ReportSchema, text: TEXT_TYPES } },
}

const RENDERERS = { text: reportAsText, markdown: reportAsMarkdown }

addRoute(
  validateRoutes,
  { ...COMMON, method: 'get', summary: 'Validate a live server', query: ValidateQuery },
  async (c, { query }) => respondAs(c, query.format, await validateFor(c, query), RENDERERS),
)

addRoute(
  validateRoutes,
  {
    ...COMMON,
    method: 'post',
    summary: 'Validate a live server, with every option',
    description: '`probe: "all"` and `probeTools` need the admin token.',
    query: FormatQuery,
    body: ValidateRequest.extend({ format: formatField }).meta({ id: 'ValidateRequest' }),
  },
  async (c, { query, body }) => respondAs(c, query.format ?? body.format, await validateFor(c, body), RENDERERS),
)
