import { fromBase64 } from '../../../base/bytes.ts'
import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import type { Fields, Shape } from '../../../model/shape/shapes.ts'
import * as s from '../../../model/shape/shapes.ts'
import { FIELD } from '../rules.ts'

// The data that many methods carry: formats, tools, resources and content.

/** A string in a format. A malformed one is only warned about. */
export function formatted(expected: string, isWellFormed: (text: string) => boolean): Shape {
  return s.limited(s.string, expected, isWellFormed, FIELD.format)
}

export const uri = formatted('a URI with a scheme', (text) => /^[a-z][a-z\d+.-]*:/i.test(text))

const hasMatchingBraces = (text: string): boolean => !/[{}]/.test(text.replace(/\{[^{}]+\}/g, ''))
export const uriTemplate = formatted('a URI template with matching braces', hasMatchingBraces)

const base64 = formatted('a base64 string', (text) => !/[-_]/.test(text) && fromBase64(text) !== undefined)

export const fraction: Shape = s.limited(s.number, 'a number from 0 to 1', (value: number) => value >= 0 && value <= 1)

export const role: Shape = s.oneOf('user', 'assistant')

export const logLevel: Shape = s.oneOf('debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency')

export const META: Fields = { _meta: s.anyObject }

const icon = s.object({ src: uri }, { mimeType: s.string, sizes: s.strings, theme: s.oneOf('light', 'dark') })

const icons: Shape = s.since(LATEST_LEGACY, s.arrayOf(icon))

/** The fields in which tools, prompts and resources describe themselves. */
export const DISPLAY: Fields = { title: s.string, description: s.string, icons, ...META }

export const implementation: Shape = s.object(
  { name: s.string, version: s.string },
  { title: s.string, icons, description: s.since(LATEST_LEGACY, s.string), websiteUrl: s.since(LATEST_LEGACY, uri) },
)

const objectRoot = s.oneOf('object')

const SCHEMA_KEYWORDS = {
  $schema: s.since(LATEST_LEGACY, s.string),
  properties: s.before(MODERN, s.mapOf(s.anyObject)),
  required: s.before(MODERN, s.strings),
}

export const tool: Shape = s.object(
  { name: s.string, inputSchema: s.object({ type: objectRoot }, SCHEMA_KEYWORDS) },
  {
    ...DISPLAY,
    outputSchema: s.object({ type: s.before(MODERN, objectRoot) }, SCHEMA_KEYWORDS),
    annotations: s.object(
      {},
      {
        title: s.string,
        readOnlyHint: s.boolean,
        destructiveHint: s.boolean,
        idempotentHint: s.boolean,
        openWorldHint: s.boolean,
      },
    ),
    execution: s.onlyIn(LATEST_LEGACY, s.object({}, { taskSupport: s.oneOf('forbidden', 'optional', 'required') })),
  },
)

const annotations = s.object({}, { audience: s.arrayOf(role), priority: fraction, lastModified: s.string })

const ANNOTATED = { annotations, ...META }
const ABOUT_RESOURCE = { ...DISPLAY, mimeType: s.string, annotations }
const ABOUT_CONTENTS = { mimeType: s.string, ...META }

export const resource: Shape = s.object({ uri, name: s.string }, { ...ABOUT_RESOURCE, size: s.integer })

export const resourceTemplate: Shape = s.object({ uriTemplate, name: s.string }, ABOUT_RESOURCE)

export const resourceContents: Shape = s.bestFit(
  [{ uri, text: s.string }, ABOUT_CONTENTS],
  [{ uri, blob: base64 }, ABOUT_CONTENTS],
)

const binary = s.object({ data: base64, mimeType: s.string }, ANNOTATED)

const MEDIA = { text: s.object({ text: s.string }, ANNOTATED), image: binary, audio: binary }

export const contentBlock: Shape = s.tagged('type', {
  ...MEDIA,
  resource_link: resource,
  resource: s.object({ resource: resourceContents }, ANNOTATED),
})

/** The fields that may stand beside the `content` that a tool returns. */
export const TOOL_OUTCOME: Fields = { structuredContent: s.since(MODERN, s.anything, s.anyObject), isError: s.boolean }

const samplingBlock = s.tagged('type', {
  ...MEDIA,
  tool_use: s.since(LATEST_LEGACY, s.object({ id: s.string, name: s.string, input: s.anyObject }, META)),
  tool_result: s.since(
    LATEST_LEGACY,
    s.object({ toolUseId: s.string, content: s.arrayOf(contentBlock) }, { ...TOOL_OUTCOME, ...META }),
  ),
})

export const samplingContent: Shape = s.either(samplingBlock, s.since(LATEST_LEGACY, s.arrayOf(samplingBlock)))
