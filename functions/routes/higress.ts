import { validateHigressConfig } from '../../lib/engine/higress.ts'
import { ONE_SHOT } from '../access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { HigressRequestSchema, HigressValidationSchema } from '../schemas/higress.ts'

export const higressRoutes: Router = createRouter()

addRoute(
  higressRoutes,
  {
    method: 'post',
    path: '/v1/higress',
    tag: 'Offline checks',
    summary: 'Check a Higress MCP server config',
    description:
      'Says whether the gateway loads the config and whether its requests will work, and lints the tools that it exposes. ' +
      'A config that is broken, or past a limit of the checker, gives a 200 with `isValid` false.',
    access: ONE_SHOT,
    body: HigressRequestSchema,
    responses: { 200: { description: 'The verdict and the findings.', json: HigressValidationSchema } },
  },
  (c, { body }) => c.json(validateHigressConfig(body)),
)
