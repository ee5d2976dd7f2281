import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import {
  anyObject,
  anything,
  bestFit,
  boolean,
  either,
  type Fields,
  integer,
  listOf,
  object,
  type Shape,
  since,
  string,
  tagged,
} from '../../../model/shape/shapes.ts'
import { base64, DISPLAY, fraction, META, role, uri, uriTemplate } from './common.ts'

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

/** What may stand beside the `content` that a tool returns. */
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
