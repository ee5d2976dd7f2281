import type { JsonObject } from '../../../base/json/value.ts'
import { LATEST_LEGACY } from '../../../model/revisions.ts'
import {
  advisory,
  anyObject,
  bestFit,
  boolean,
  chosen,
  either,
  integer,
  listOf,
  mapOf,
  number,
  type ObjectFields,
  object,
  oneOf,
  onlyIn,
  type Shape,
  since,
  string,
  strings,
  tagged,
} from '../../../model/shape/shapes.ts'
import { formatted, fraction, META, role, samplingContent, tool, uri } from './common.ts'

// The things that a server asks of a client: in requests of their own up to 2025-11-25, and inside results after it.

const LABELS = { title: string, description: string }
const TEXT_LABELS = { ...LABELS, default: since(LATEST_LEGACY, string) }

const titledOptions = listOf(object({ const: string, title: string }))

const freeText = object(
  {},
  { ...TEXT_LABELS, minLength: integer, maxLength: integer, format: oneOf('email', 'uri', 'date', 'date-time') },
)

// The official schema reads a choice with broken options as free text, so those are only warned about.
const singleChoice = object(
  {},
  {
    ...TEXT_LABELS,
    enum: advisory(strings),
    enumNames: advisory(strings),
    oneOf: since(LATEST_LEGACY, advisory(titledOptions)),
  },
)

const multipleChoice = object(
  { items: bestFit([{ anyOf: titledOptions }], [{ type: oneOf('string'), enum: strings }]) },
  { ...LABELS, minItems: integer, maxItems: integer, default: strings },
)

const numeric = object({}, { ...LABELS, minimum: number, maximum: number, default: since(LATEST_LEGACY, number) })

const formField = tagged('type', {
  string: chosen((field) => ('enum' in field || 'oneOf' in field ? singleChoice : freeText)),
  number: numeric,
  integer: numeric,
  boolean: object({}, { ...LABELS, default: boolean }),
  array: since(LATEST_LEGACY, multipleChoice),
})

const formRequest = object(
  {
    message: string,
    requestedSchema: object(
      { type: oneOf('object'), properties: mapOf(formField) },
      { $schema: since(LATEST_LEGACY, string), required: strings },
    ),
  },
  { mode: since(LATEST_LEGACY, oneOf('form', 'url')) },
)

export const urlRequest: Shape = object({
  mode: oneOf('url'),
  message: string,
  url: uri,
  elicitationId: onlyIn(LATEST_LEGACY, string),
})

/** Goes by the other fields when the mode is absent or wrong, so that only the mode is reported. */
function asksForUrl(params: JsonObject): boolean {
  return params.mode === 'url' || ('url' in params && !('requestedSchema' in params))
}

export const elicitParams: Shape = since(
  LATEST_LEGACY,
  chosen((params) => (asksForUrl(params) ? urlRequest : formRequest)),
  formRequest,
)

export const ELICIT_RESULT: ObjectFields = [
  { action: oneOf('accept', 'decline', 'cancel') },
  { content: mapOf(either(string, number, boolean, since(LATEST_LEGACY, strings))) },
]

const SAMPLING_MESSAGE = { role, content: samplingContent }

export const samplingParams: Shape = object(
  { messages: listOf(object(SAMPLING_MESSAGE, { _meta: since(LATEST_LEGACY, anyObject) })), maxTokens: integer },
  {
    modelPreferences: object(
      {},
      {
        hints: listOf(object({}, { name: string })),
        costPriority: fraction,
        speedPriority: fraction,
        intelligencePriority: fraction,
      },
    ),
    systemPrompt: string,
    includeContext: oneOf('none', 'thisServer', 'allServers'),
    temperature: number,
    stopSequences: strings,
    metadata: anyObject,
    tools: since(LATEST_LEGACY, listOf(tool)),
    toolChoice: since(LATEST_LEGACY, object({}, { mode: oneOf('auto', 'required', 'none') })),
  },
)

export const SAMPLING_RESULT: ObjectFields = [
  { ...SAMPLING_MESSAGE, model: string },
  { stopReason: string, ...META },
]

const fileUri = formatted('a file:// URI', (text) => text.startsWith('file://'))

export const ROOTS_RESULT: ObjectFields = [{ roots: listOf(object({ uri: fileUri }, { name: string, ...META })) }]

export const inputRequests: Shape = mapOf(
  tagged('method', {
    'elicitation/create': object({ params: elicitParams }),
    'sampling/createMessage': object({ params: samplingParams }),
    'roots/list': object({}, { params: object({}, META) }),
  }),
)

export const inputResponses: Shape = mapOf(bestFit(ELICIT_RESULT, SAMPLING_RESULT, ROOTS_RESULT))
