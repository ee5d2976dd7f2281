import * as z from 'zod'
import { compareSides } from '../../lib/compare/compare.ts'
import { sideOfSnapshot } from '../../lib/compare/side.ts'
import { comparisonAsMarkdown, comparisonAsText } from '../../lib/format/comparison.ts'
import { PLAIN } from '../../lib/format/style.ts'
import { ONE_SHOT } from '../access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { CompareRequestSchema, ComparisonSchema } from '../schemas/comparison.ts'

export const compareRoutes: Router = createRouter()

addRoute(
  compareRoutes,
  {
    method: 'post',
    path: '/v1/compare',
    tag: 'Compare',
    summary: 'Compare two snapshots of a server',
    description: 'Lists what changed and whom each change can hurt. It sends no request to the server.',
    access: ONE_SHOT,
    query: z.object({ format: z.enum(['json', 'text', 'markdown']).default('json') }),
    body: CompareRequestSchema,
    responses: {
      200: { description: 'The comparison.', json: ComparisonSchema, text: ['text/plain', 'text/markdown'] },
    },
  },
  (c, { body, query }) => {
    const comparison = compareSides(sideOfSnapshot(body.before), sideOfSnapshot(body.after))
    if (query.format === 'json') return c.json(comparison)
    if (query.format === 'text') return c.text(comparisonAsText(comparison, PLAIN))
    return c.body(comparisonAsMarkdown(comparison), 200, { 'content-type': 'text/markdown; charset=UTF-8' })
  },
)
