import { comparableFromSnapshot } from '../../lib/compare/comparable-snapshot.ts'
import { compareSnapshots } from '../../lib/compare/compare.ts'
import { labelsOf } from '../../lib/compare/labels.ts'
import { ALL_RULES } from '../../lib/engine/catalog.ts'
import { validateHigressConfig } from '../../lib/engine/higress.ts'
import { lintWithin } from '../../lib/engine/lint/lint-text.ts'
import { WORKER_LIMITS } from '../../lib/engine/lint/source.ts'
import { checkMessage } from '../../lib/engine/message.ts'
import { exampleOf } from '../../lib/format/rule-examples.ts'
import type { Rule } from '../../lib/model/rule.ts'
import { ONE_SHOT, PUBLIC } from '../access.ts'
import { ComparisonFormatQuery, respondWithComparison, TEXT_TYPES } from '../formats.ts'
import { rulePath } from '../pages/rule-path.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { CompareRequestSchema, ComparisonSchema } from '../schemas/comparison.ts'
import {
  HigressRequestSchema,
  HigressValidationSchema,
  LintRequestSchema,
  LintResultSchema,
  MessageCheckSchema,
  MessageRequestSchema,
  RuleListSchema,
} from '../schemas/offline.ts'

export const offlineRoutes: Router = createRouter()

const OFFLINE_CHECK = { method: 'post', tag: 'Offline checks', access: ONE_SHOT } as const

addRoute(offlineRoutes, {
  ...OFFLINE_CHECK,
  path: '/v1/compare',
  summary: 'Compare two snapshots of a server',
  description: 'Lists what changed and whom each change can hurt. It sends no request to the server.',
  query: ComparisonFormatQuery,
  body: CompareRequestSchema,
  responses: { 200: { description: 'The comparison.', json: ComparisonSchema, text: TEXT_TYPES } },
  handle: (c, { body, query }) => {
    const { ignore } = body
    const [before, after] = [comparableFromSnapshot(body.before), comparableFromSnapshot(body.after)]
    const context = { labels: labelsOf(before, after), ignore }
    return respondWithComparison(c, query.format, compareSnapshots(before, after, ignore), context)
  },
})

addRoute(offlineRoutes, {
  ...OFFLINE_CHECK,
  path: '/v1/lint',
  summary: 'Lint tool definitions, a server.json, a client config or an x402 payment request',
  description: 'Nothing is contacted. A syntax error gives a 200 with an error finding, and an unknown shape a 400.',
  body: LintRequestSchema,
  passesOn: true,
  responses: { 200: { description: 'The type, the verdict and the findings.', json: LintResultSchema } },
  handle: (c, { body }) => c.json(lintWithin(body, WORKER_LIMITS).result),
})

let ruleList: object | undefined

function withEntry(rule: Rule): object {
  const written = exampleOf(rule.code)
  const example = written && {
    ...written,
    bad: written.bad.text,
    good: written.good.text,
    note: written.note || undefined,
  }
  return { ...rule, page: rulePath(rule.code), example }
}

addRoute(offlineRoutes, {
  method: 'get',
  path: '/v1/rules',
  tag: 'Instance',
  summary: 'Every rule that can give a finding',
  access: PUBLIC,
  responses: { 200: { description: 'The rules.', json: RuleListSchema } },
  handle(c) {
    // Parsing leaves out what a rule holds for its check alone.
    ruleList ??= RuleListSchema.parse({ rules: ALL_RULES.map(withEntry) })
    return c.json(ruleList)
  },
})

addRoute(offlineRoutes, {
  ...OFFLINE_CHECK,
  path: '/v1/message',
  summary: 'Check one MCP message or tool definition',
  description:
    'Nothing is contacted. Text that is broken, or past a limit of the checker, gives a 200 with an error finding.',
  body: MessageRequestSchema,
  passesOn: true,
  responses: { 200: { description: 'The verdict and the findings.', json: MessageCheckSchema } },
  handle: (c, { body }) => c.json(checkMessage(body)),
})

addRoute(offlineRoutes, {
  ...OFFLINE_CHECK,
  path: '/v1/higress',
  summary: 'Check a Higress MCP server config',
  description:
    'Says whether the gateway loads the config and whether its requests will work, and lints the tools that it exposes. ' +
    'A config that is broken, or past a limit of the checker, gives a 200 with `isValid` false.',
  body: HigressRequestSchema,
  passesOn: true,
  responses: { 200: { description: 'The verdict and the findings.', json: HigressValidationSchema } },
  handle: (c, { body }) => c.json(validateHigressConfig(body)),
})
