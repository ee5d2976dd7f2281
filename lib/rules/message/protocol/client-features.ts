import type { JsonObject } from '../../../base/json/value.ts'
import { LATEST_LEGACY } from '../../../model/revisions.ts'
import type { ObjectFields, Shape } from '../../../model/shape/shapes.ts'
import * as s from '../../../model/shape/shapes.ts'
import { formatted, fraction, META, role, samplingContent, tool, uri } from './common.ts'

// The things that a server asks of a client: in requests of their own up to 2025-11-25, and inside results after it.

const LABELS = { title: s.string, description: s.string }
const TEXT_LABELS = { ...LABELS, default: s.since(LATEST_LEGACY, s.string) }

const titledOptions = s.arrayOf(s.object({ const: s.string, title: s.string }))

const freeText = s.object(
  {},
  { ...TEXT_LABELS, minLength: s.integer, maxLength: s.integer, format: s.oneOf('email', 'uri', 'date', 'date-time') },
)

// The official schema reads a choice with broken options as free text, so those are only warned about.
const singleChoice = s.object(
  {},
  {
    ...TEXT_LABELS,
    enum: s.advisory(s.strings),
    enumNames: s.advisory(s.strings),
    oneOf: s.since(LATEST_LEGACY, s.advisory(titledOptions)),
  },
)

const multipleChoice = s.object(
  { items: s.bestFit([{ anyOf: titledOptions }], [{ type: s.oneOf('string'), enum: s.strings }]) },
  { ...LABELS, minItems: s.integer, maxItems: s.integer, default: s.strings },
)

const numeric = s.object(
  {},
  { ...LABELS, minimum: s.number, maximum: s.number, default: s.since(LATEST_LEGACY, s.number) },
)

const formField = s.tagged('type', {
  string: s.chosen((field) => ('enum' in field || 'oneOf' in field ? singleChoice : freeText)),
  number: numeric,
  integer: numeric,
  boolean: s.object({}, { ...LABELS, default: s.boolean }),
  array: s.since(LATEST_LEGACY, multipleChoice),
})

const formRequest = s.object(
  {
    message: s.string,
    requestedSchema: s.object(
      { type: s.oneOf('object'), properties: s.mapOf(formField) },
      { $schema: s.since(LATEST_LEGACY, s.string), required: s.strings },
    ),
  },
  { mode: s.since(LATEST_LEGACY, s.oneOf('form', 'url')) },
)

export const urlRequest: Shape = s.object({
  mode: s.oneOf('url'),
  message: s.string,
  url: uri,
  elicitationId: s.onlyIn(LATEST_LEGACY, s.string),
})

/** Goes by the other fields when the mode is absent or wrong, so that only the mode is reported. */
function asksForUrl(params: JsonObject): boolean {
  return params.mode === 'url' || ('url' in params && !('requestedSchema' in params))
}

export const elicitParams: Shape = s.since(
  LATEST_LEGACY,
  s.chosen((params) => (asksForUrl(params) ? urlRequest : formRequest)),
  formRequest,
)

export const ELICIT_RESULT: ObjectFields = [
  { action: s.oneOf('accept', 'decline', 'cancel') },
  { content: s.mapOf(s.either(s.string, s.number, s.boolean, s.since(LATEST_LEGACY, s.strings))) },
]

const SAMPLING_MESSAGE = { role, content: samplingContent }

export const samplingParams: Shape = s.object(
  {
    messages: s.arrayOf(s.object(SAMPLING_MESSAGE, { _meta: s.since(LATEST_LEGACY, s.anyObject) })),
    maxTokens: s.integer,
  },
  {
    modelPreferences: s.object(
      {},
      {
        hints: s.arrayOf(s.object({}, { name: s.string })),
        costPriority: fraction,
        speedPriority: fraction,
        intelligencePriority: fraction,
      },
    ),
    systemPrompt: s.string,
    includeContext: s.oneOf('none', 'thisServer', 'allServers'),
    temperature: s.number,
    stopSequences: s.strings,
    metadata: s.anyObject,
    tools: s.since(LATEST_LEGACY, s.arrayOf(tool)),
    toolChoice: s.since(LATEST_LEGACY, s.object({}, { mode: s.oneOf('auto', 'required', 'none') })),
  },
)

export const SAMPLING_RESULT: ObjectFields = [
  { ...SAMPLING_MESSAGE, model: s.string },
  { stopReason: s.string, ...META },
]

const fileUri = formatted('a file:// URI', (text) => text.startsWith('file://'))

export const ROOTS_RESULT: ObjectFields = [
  { roots: s.arrayOf(s.object({ uri: fileUri }, { name: s.string, ...META })) },
]

export const inputRequests: Shape = s.mapOf(
  s.tagged('method', {
    'elicitation/create': s.object({ params: elicitParams }),
    'sampling/createMessage': s.object({ params: samplingParams }),
    'roots/list': s.object({}, { params: s.object({}, META) }),
  }),
)

export const inputResponses: Shape = s.mapOf(s.bestFit(ELICIT_RESULT, SAMPLING_RESULT, ROOTS_RESULT))
