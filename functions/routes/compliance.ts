import { complianceAsMarkdown, complianceAsText } from '../../lib/format/compliance.ts'
import { ONE_SHOT } from '../access.ts'
import { FormatQuery, formatField, respondAs, TEXT_TYPES } from '../formats.ts'
import { ComplianceRequest, checkComplianceFor } from '../live.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { ComplianceSchema } from '../schemas/report.ts'

export const complianceRoutes: Router = createRouter()

const RENDERERS = { text: complianceAsText, markdown: complianceAsMarkdown }

addRoute(
  complianceRoutes,
  {
    method: 'post',
    path: '/v1/compliance',
    tag: 'Live servers',
    summary: 'Check how a server follows the specification',
    description: "None of the server's tools is called.",
    access: ONE_SHOT,
    query: FormatQuery,
    body: ComplianceRequest.extend({ format: formatField }).meta({ id: 'ComplianceRequest' }),
    responses: {
      200: { description: 'The results, for a broken server too.', json: ComplianceSchema, text: TEXT_TYPES },
    },
  },
  async (c, { query, body }) => respondAs(c, query.format ?? body.format, await checkComplianceFor(c, body), RENDERERS),
)
