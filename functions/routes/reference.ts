import * as z from 'zod'
import { ruleOf } from '../../lib/engine/catalog.ts'
import type { AppContext } from '../context.ts'
import { publicUrl } from '../monitor-access.ts'
import { PAGE_ROUTE, pageResponse } from '../pages/respond.ts'
import { RULES_PATH } from '../pages/rule-path.ts'
import { addRoute, type Router } from '../route.ts'
import type { OpenApiDocument } from './openapi.ts'

const RuleFilterSchema = z.object({
  q: z.string().optional().describe('Words, each of which the code, the title or the fix must hold.'),
  family: z.string().optional().describe('Such as `tool` or `client-config`.'),
  severity: z.string().optional().describe('`error`, `warning` or `info`.'),
})

/** The filter is a plain form, which needs no script and holds no secret. */
const WITH_FORM = { allow: "form-action 'self'" } as const

/** A local instance refuses every host but its own, that of `PUBLIC_URL` too. */
const addressOf = (c: AppContext): string => (c.var.settings.localOnly ? new URL(c.req.url).origin : publicUrl(c))

export function addReferenceRoutes(app: Router, describeApi: () => OpenApiDocument): void {
  addRoute(app, {
    ...PAGE_ROUTE,
    path: '/docs',
    summary: 'This API, as a page',
    handle(c) {
      const instance = { url: addressOf(c), hasApiToken: Boolean(c.var.settings.apiToken) }
      return pageResponse(({ ReferencePage }) => ReferencePage({ document: describeApi(), instance }))
    },
  })

  addRoute(app, {
    ...PAGE_ROUTE,
    path: RULES_PATH,
    summary: 'The rules, with a filter',
    query: RuleFilterSchema,
    handle: (_, { query }) => pageResponse(({ RulesPage }) => RulesPage({ filter: query }), WITH_FORM),
  })

  addRoute(app, {
    ...PAGE_ROUTE,
    path: `${RULES_PATH}/{code}`,
    pattern: `${RULES_PATH}/:code{.+}`,
    summary: "A rule's entry",
    description: 'A slash in the code may stay as it is.',
    responses: { ...PAGE_ROUTE.responses, 404: { description: 'No rule has that code.', text: ['text/html'] } },
    handle(c) {
      const code = (c.req.param('code') ?? '').replace(/\/$/, '')
      const rule = ruleOf(code)
      if (rule) return pageResponse(({ RulePage }) => RulePage({ rule }))
      const props = { filter: { q: code }, isMissing: true }
      return pageResponse(({ RulesPage }) => RulesPage(props), { ...WITH_FORM, status: 404 })
    },
  })
}
