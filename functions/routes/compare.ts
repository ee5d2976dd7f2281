import { sideOfSnapshot } from '../../lib/compare/comparable-snapshot.ts'
import { compareSnapshots } from '../../lib/compare/compare.ts'
import { comparisonAsMarkdown, comparisonAsText } from '../../lib/format/comparison.ts'
import { ONE_SHOT } from '../access.ts'
import { FormatQuery, respondAs, TEXT_TYPES } from '../formats.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { CompareRequestSchema, ComparisonSchema } from '../schemas/comparison.ts'

export const compareRoutes: Router = createRouter()

addRoute(
  compareRoutes,
  {
    method: 'post',
    path: '/v1/compare',
    tag: 'Offline checks',
    summary: 'Compare two snapshots of a server',
    description: 'Lists what changed and whom each change can hurt. It sends no request to the server.',
    access: ONE_SHOT,
    query: FormatQuery,
    body: CompareRequestSchema,
    responses: {
      200: { description: 'The comparison.', json: ComparisonSchema, text: TEXT_TYPES },
    },
  },
  (c, { body, query }) => {
    const comparison = compareSnapshots(sideOfSnapshot(body.before), sideOfSnapshot(body.after))
    return respondAs(c, query.format, comparison, { text: comparisonAsText, markdown: comparisonAsMarkdown })
  },
)
