import { fromBase64 } from '../../../base/bytes.ts'
import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import {
  anyObject,
  anything,
  before,
  bestFit,
  boolean,
  either,
  type Fields,
  integer,
  limited,
  listOf,
  mapOf,
  number,
  object,
  oneOf,
  onlyIn,
  type Shape,
  since,
  string,
  strings,
  tagged,
} from '../../../model/shape/shapes.ts'
import { FIELD } from '../rules.ts'

// The data that many methods carry: formats, tools, resources and content.

/** A string in a format. A malformed one is only warned about. */
export function formatted(expected: string, isWellFormed: (text: string) => boolean): Shape {
  return limited(string, expected, isWellFormed, FIELD.format)
}

export const uri = formatted('a URI with a scheme', (text) => /^[a-z][a-z\d+.-]*:/i.test(text))

const hasMatchingBraces = (text: string): boolean => !/[{}]/.test(text.replace(/\{[^{}]+\}/g, ''))
export const uriTemplate = formatted('a URI template with matching braces', hasMatchingBraces)

const base64 = formatted('a base64 string', (text) => !/[-_]/.test(text) && fromBase64(text) !== undefined)

export const fraction: Shape = limited(number, 'a number from 0 to 1', (value: number) => value >= 0 && value <= 1)

export const role: Shape = oneOf('user', 'assistant')

export const logLevel: Shape = oneOf('debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency')

export const META: Fields = { _meta: anyObject }

const icon = object({ src: uri }, { mimeType: string, sizes: strings, theme: oneOf('light', 'dark') })

const icons: Shape = since(LATEST_LEGACY, listOf(icon))

/** The fields in which tools, prompts and resources describe themselves. */
export const DISPLAY: Fields = { title: string, description: string, icons, ...META }

export const implementation: Shape = object(
  { name: string, version: string },
  { title: string, icons, description: since(LATEST_LEGACY, string), websiteUrl: since(LATEST_LEGACY, uri) },
)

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

const annotations = object({}, { audience: listOf(role), priority: fraction, lastModified: string })

const ANNOTATED = { annotations, ...META }
const ABOUT_RESOURCE = { ...DISPLAY, mimeType: string, annotations }
const ABOUT_CONTENTS = { mimeType: string, ...META }

export const resource: Shape = object({ uri, name: string }, { ...ABOUT_RESOURCE, size: integer })

export const resourceTemplate: Shape = object({ uriTemplate, name: string }, ABOUT_RESOURCE)

export const resourceContents: Shape = bestFit(
  [{ uri, text: string }, ABOUT_CONTENTS],
  [{ uri, blob: base64 }, ABOUT_CONTENTS],
)

const binary = object({ data: base64, mimeType: string }, ANNOTATED)

const MEDIA = { text: object({ text: string }, ANNOTATED), image: binary, audio: binary }

export const contentBlock: Shape = tagged('type', {
  ...MEDIA,
  resource_link: resource,
  resource: object({ resource: resourceContents }, ANNOTATED),
})

/** The fields that may stand beside the `content` that a tool returns. */
export const TOOL_OUTCOME: Fields = { structuredContent: since(MODERN, anything, anyObject), isError: boolean }

const samplingBlock = tagged('type', {
  ...MEDIA,
  tool_use: since(LATEST_LEGACY, object({ id: string, name: string, input: anyObject }, META)),
  tool_result: since(
    LATEST_LEGACY,
    object({ toolUseId: string, content: listOf(contentBlock) }, { ...TOOL_OUTCOME, ...META }),
  ),
})

export const samplingContent: Shape = either(samplingBlock, since(LATEST_LEGACY, listOf(samplingBlock)))
