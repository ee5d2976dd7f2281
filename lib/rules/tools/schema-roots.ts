import { isObject } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { MODERN } from '../../model/revisions.ts'
import { defineRules, type Hit } from '../../model/rule.ts'
import { brief } from '../schema/validity.ts'
import { propertiesOf, type SchemaTree } from '../schema/walk.ts'
import { LOSES_LIST, type SchemaField, TOOLS_SPEC, type ToolSubject } from './subject.ts'

/** What the providers' own APIs call the field. */
const OTHER_SPELLINGS = ['input_schema', 'parameters']
/** Keywords of a root that says nothing about its arguments. */
const SILENT_KEYWORDS = new Set(['type', '$schema', '$id', 'title', 'description'])

function* wrongRootType(field: SchemaField, tree: SchemaTree | undefined): Iterable<Hit> {
  const schema = tree?.root.schema
  if (!schema || schema.type === 'object') return
  const message = `The type of ${field} is ${brief(schema.type)}, but must be "object". ${LOSES_LIST}`
  yield { path: [field, 'type'], message }
}

function notASchema(field: SchemaField, value: unknown, fix: string | undefined): Hit {
  return { path: [field], message: `${field} is ${brief(value)}, but must be a JSON Schema object. ${LOSES_LIST}`, fix }
}

/** What MCP itself demands of the top level of a tool's schemas. */
export const SCHEMA_ROOT_RULES = defineRules(
  { family: 'tool', severity: 'error', source: TOOLS_SPEC },
  {
    inputSchemaRequired: {
      code: 'tool/input-schema-required',
      title: 'A tool has no input schema',
      fix: 'Add an inputSchema object. For no arguments, use { "type": "object", "properties": {} }.',
      *check({ tool, inputSchema }: ToolSubject) {
        if (inputSchema) return
        const spelling = OTHER_SPELLINGS.find((key) => isObject(tool[key]))
        yield notASchema('inputSchema', tool.inputSchema, spelling && `Rename "${spelling}" to "inputSchema".`)
      },
    },
    inputSchemaRootObject: {
      code: 'tool/input-schema-root-object',
      title: 'An input schema does not have type "object"',
      fix: 'Set "type": "object" at the root, and describe each argument under "properties".',
      check: ({ inputSchema }: ToolSubject) => wrongRootType('inputSchema', inputSchema),
    },
    outputSchemaRootObject: {
      code: 'tool/output-schema-root-object',
      title: 'An output schema does not have type "object"',
      source: `${TOOLS_SPEC}#output-schema`,
      fix: `Wrap the result in an object schema, or remove outputSchema. Other types are legal from ${MODERN} on.`,
      *check({ tool, outputSchema, revision }: ToolSubject) {
        if (revision < MODERN) yield* wrongRootType('outputSchema', outputSchema)
        if (outputSchema || tool.outputSchema === undefined) return
        yield notASchema('outputSchema', tool.outputSchema, 'Give a schema object, or leave the field out.')
      },
    },
    booleanPropertySchema: {
      code: 'tool/boolean-property-schema',
      title: 'A top-level property has true or false as its schema',
      source: 'https://github.com/anomalyco/opencode/issues/49464',
      fix: 'Write {} for true. For false, remove the property.',
      *check({ schemas, revision }: ToolSubject) {
        for (const [field, { root }] of schemas) {
          for (const [key, schema] of Object.entries(propertiesOf(root.schema))) {
            if (typeof schema !== 'boolean') continue
            const path = [field, 'properties', key]
            const fact = `The schema of ${quote(key)} is ${schema}`
            const warning = `${fact}. That is legal now, but older clients refuse the whole tool list.`
            if (revision < MODERN) yield { path, message: `${fact}, but MCP needs an object here. ${LOSES_LIST}` }
            else yield { path, severity: 'warning', message: warning }
          }
        }
      },
    },
    noParamsShape: {
      code: 'tool/no-params-shape',
      severity: 'info',
      title: 'A tool without parameters accepts any arguments',
      fix: 'Add "additionalProperties": false, and "properties": {} for providers that need it.',
      aggregate: true,
      *check({ inputSchema }: ToolSubject) {
        const schema = inputSchema?.root.schema
        if (schema?.type !== 'object' || !Object.keys(schema).every((key) => SILENT_KEYWORDS.has(key))) return
        const message = 'The schema names no parameters but accepts any, so a model may invent some.'
        yield { path: ['inputSchema'], message }
      },
    },
  },
)
