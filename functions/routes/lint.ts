import { ALL_RULES } from '../../lib/engine/catalog.ts'
import { lintFile } from '../../lib/engine/lint/file.ts'
import { readSource, WORKER_LIMITS } from '../../lib/engine/lint/reading.ts'
import { setUpLint } from '../../lib/engine/lint/setup.ts'
import { ONE_SHOT, PUBLIC } from '../access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { LintRequestSchema, LintResultSchema, RuleListSchema } from '../schemas/lint.ts'

export const lintRoutes: Router = createRouter()

addRoute(
  lintRoutes,
  {
    method: 'post',
    path: '/v1/lint',
    tag: 'Offline checks',
    summary: 'Lint tool definitions, a server.json, a client config or an x402 payment request',
    description: 'Nothing is contacted. A syntax error gives a 200 with an error finding, and an unknown shape a 400.',
    access: ONE_SHOT,
    body: LintRequestSchema,
    responses: { 200: { description: 'The type, the verdict and the findings.', json: LintResultSchema } },
  },
  (c, { body }) => c.json(lintFile(readSource(body, WORKER_LIMITS), setUpLint(body)).result),
)

addRoute(
  lintRoutes,
  {
    method: 'get',
    path: '/v1/rules',
    tag: 'Instance',
    summary: 'Every rule that can give a finding',
    access: PUBLIC,
    responses: { 200: { description: 'The rules.', json: RuleListSchema } },
  },
  // Parsing leaves out what a rule holds for its check alone.
  (c) => c.json(RuleListSchema.parse({ rules: ALL_RULES })),
)
