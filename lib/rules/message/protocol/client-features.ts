import { LATEST_LEGACY } from '../../../model/revisions.ts'
import {
  anyObject,
  bestFit,
  integer,
  limited,
  listOf,
  mapOf,
  number,
  type ObjectFields,
  object,
  oneOf,
  type Shape,
  since,
  string,
  strings,
  tagged,
} from '../../../model/shape/shapes.ts'
import { FIELD } from '../rules.ts'
import { fraction, META, role } from './common.ts'
import { samplingContent } from './content.ts'
import { ELICIT_RESULT, elicitParams } from './elicitation.ts'
import { tool } from './tool.ts'

// What a server asks of a client: in requests of their own up to 2025-11-25, and inside results after it.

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

const fileUri = limited(string, 'a file:// URI', (text: string) => text.startsWith('file://'), FIELD.format)

export const ROOTS_RESULT: ObjectFields = [{ roots: listOf(object({ uri: fileUri }, { name: string, ...META })) }]

export const inputRequests: Shape = mapOf(
  tagged('method', {
    'elicitation/create': object({ params: elicitParams }),
    'sampling/createMessage': object({ params: samplingParams }),
    'roots/list': object({}, { params: object({}, META) }),
  }),
)

export const inputResponses: Shape = mapOf(bestFit(ELICIT_RESULT, SAMPLING_RESULT, ROOTS_RESULT))
