import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import { anyObject, before, boolean, mapOf, object, oneOf, onlyIn, since, string, strings } from '../shapes.ts'
import type { Shape } from '../walk.ts'
import { DISPLAY } from './common.ts'

const objectRoot = oneOf('object')

const SCHEMA_KEYWORDS = {
  $schema: since(LATEST_LEGACY, string),
  properties: before(MODERN, mapOf(anyObject)),
  required: before(MODERN, strings),
}

export const tool: Shape = object(
  { name: string, inputSchema: object({ type: objectRoot }, SCHEMA_KEYWORDS) },
  {
    ...DISPLAY,
    outputSchema: object({ type: before(MODERN, objectRoot) }, SCHEMA_KEYWORDS),
    annotations: object(
      {},
      {
        title: string,
        readOnlyHint: boolean,
        destructiveHint: boolean,
        idempotentHint: boolean,
        openWorldHint: boolean,
      },
    ),
    execution: onlyIn(LATEST_LEGACY, object({}, { taskSupport: oneOf('forbidden', 'optional', 'required') })),
  },
)
