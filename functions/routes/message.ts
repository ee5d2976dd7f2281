import { checkMessage } from '../../lib/engine/message.ts'
import { ONE_SHOT } from '../access.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { MessageCheckSchema, MessageRequestSchema } from '../schemas/message.ts'

export const messageRoutes: Router = createRouter()

addRoute(
  messageRoutes,
  {
    method: 'post',
    path: '/v1/message',
    tag: 'Offline checks',
    summary: 'Check one MCP message or tool definition',
    description:
      'Nothing is contacted. Text that is broken, or past a limit of the checker, gives a 200 with an error finding.',
    access: ONE_SHOT,
    body: MessageRequestSchema,
    responses: { 200: { description: 'The verdict and the findings.', json: MessageCheckSchema } },
  },
  (c, { body }) => c.json(checkMessage(body)),
)
