import type { Constraint, Grounds, Profile } from '../profile.ts'
import { from, observedIn, words } from './grounds.ts'

const SDK = from('source-code', 'https://github.com/googleapis/python-genai/blob/6680718/google/genai/types.py')
const UNCONFIRMED: Grounds = { ...SDK, evidence: 'unconfirmed' }
const CYCLES = observedIn('google-gemini/gemini-cli/issues/14945')

/** What holds for a function declaration, whichever field carries its schema. */
const DECLARATION: readonly Constraint[] = [
  { kind: 'name-pattern', pattern: '^[a-zA-Z_][a-zA-Z0-9_.:-]*$', ...SDK },
  { kind: 'name-length', max: 128, ...SDK },
  {
    kind: 'name-length',
    max: 64,
    ...observedIn('google-gemini/gemini-cli/issues/6704'),
    severity: 'warning',
    effect: 'Gemini now allows 128, but refused such names in 2025.',
  },
  { kind: 'tool-count', max: 512, ...SDK },
  { kind: 'no-recursion', requiredOnly: true, ...CYCLES },
  {
    kind: 'no-recursion',
    ...CYCLES,
    severity: 'warning',
    effect: 'Gemini has refused cyclic schemas. Whether it takes a loop through optional values is unconfirmed.',
  },
]

const SCHEMA_FIELDS = words(
  'type format title description nullable enum default example items minItems maxItems properties required minProperties maxProperties minLength maxLength pattern minimum maximum anyOf propertyOrdering ref defs $ref $defs',
)

/** Keywords that SDKs add unasked. They have constraints of their own, so that the portable profile can soften them. */
export const GEMINI_SCHEMA_LABEL: Constraint = {
  kind: 'refused-keywords',
  keywords: ['$schema'],
  ...observedIn('danny-avila/LibreChat/issues/13845'),
  effect: 'Gemini refuses it, unless the host strips it or uses parametersJsonSchema.',
  whenAlone: {
    message: 'All that Gemini refuses in these tools is "$schema", which SDKs add to each input schema by themselves.',
    fix: 'Delete "$schema" from each inputSchema in the handler of tools/list. If your host strips it or uses parametersJsonSchema, the target gemini-json-schema applies instead.',
  },
}
export const GEMINI_ADDITIONAL_PROPERTIES: Constraint = {
  kind: 'refused-keywords',
  keywords: ['additionalProperties'],
  ...observedIn('GetStream/Vision-Agents/pull/513'),
  effect: 'The Gemini Developer API refuses it, unless the host strips it or uses parametersJsonSchema.',
}

/** For hosts that pass a schema unchanged in `parameters`, which is a subset of OpenAPI. */
export const GEMINI: Profile = {
  id: 'gemini',
  name: 'Gemini',
  constraints: [
    ...DECLARATION,
    { kind: 'allowed-keywords', keywords: [...SCHEMA_FIELDS, '$schema', 'additionalProperties'], ...SDK },
    GEMINI_SCHEMA_LABEL,
    GEMINI_ADDITIONAL_PROPERTIES,
    { kind: 'single-type', ...observedIn('n8n-io/n8n/issues/15553') },
    {
      kind: 'typed-nodes',
      ...observedIn('google-gemini/gemini-cli/issues/4400'),
      effect: 'Gemini on Vertex AI refuses it.',
    },
    { kind: 'enum-values', types: ['string'], ...SDK },
    {
      kind: 'no-empty-enum-value',
      ...observedIn('sbroenne/mcp-server-excel/issues/607'),
      severity: 'warning',
      effect: 'Gemini has refused that, though a later report could not be reproduced.',
    },
    { kind: 'object-keywords', ...observedIn('anomalyco/opencode/issues/11889') },
    { kind: 'array-items', ...observedIn('DEEIX-AI/DEEIX-Chat/issues/546') },
    { kind: 'no-tuples', ...SDK },
    { kind: 'refs', allow: 'root-defs', ...SDK },
    {
      kind: 'unenforced-keywords',
      keywords: ['$ref'],
      ...UNCONFIRMED,
      effect: 'Whether the Gemini Developer API follows references is unconfirmed.',
    },
    {
      kind: 'ref-siblings',
      keywords: words('description default'),
      ...observedIn('anomalyco/opencode/issues/12295'),
      effect: 'Gemini allows only "description" and "default" there.',
    },
    { kind: 'property-names', pattern: '^[a-zA-Z_][a-zA-Z0-9_]{0,63}$', ...UNCONFIRMED },
  ],
}

const RESPONSE_SCHEMAS_ONLY: Grounds = {
  ...UNCONFIRMED,
  severity: 'info',
  effect: 'Gemini does not list that for response schemas. For parametersJsonSchema it is unconfirmed.',
}

/** For hosts that pass a schema in `parametersJsonSchema`. */
export const GEMINI_JSON_SCHEMA: Profile = {
  id: 'gemini-json-schema',
  name: 'Gemini',
  constraints: [
    ...DECLARATION,
    {
      kind: 'unenforced-keywords',
      keywords: words(
        'const allOf not if pattern minLength maxLength exclusiveMinimum exclusiveMaximum multipleOf uniqueItems contains minProperties maxProperties patternProperties propertyNames dependentRequired dependentSchemas',
      ),
      ...RESPONSE_SCHEMAS_ONLY,
    },
    { kind: 'enum-values', types: ['string', 'number'], ...RESPONSE_SCHEMAS_ONLY },
    { kind: 'ref-siblings', keywords: words('$id $defs $anchor $schema $comment'), ...RESPONSE_SCHEMAS_ONLY },
  ],
}
