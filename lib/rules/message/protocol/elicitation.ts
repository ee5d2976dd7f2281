import type { JsonObject } from '../../../base/json/value.ts'
import { LATEST_LEGACY } from '../../../model/revisions.ts'
import {
  advisory,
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
import { uri } from './common.ts'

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
