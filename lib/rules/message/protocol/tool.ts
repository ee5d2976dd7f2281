import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import {
  anyObject,
  before,
  boolean,
  mapOf,
  object,
  oneOf,
  onlyIn,
  type Shape,
  since,
  string,
  strings,
} from '../../../model/shape/shapes.ts'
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
