import { utf8 } from '../../base/bytes.ts'
import type { Path } from '../../base/json/path.ts'
import { isOfType } from '../../base/json/schema-fit.ts'
import { isObject, type JsonObject } from '../../base/json/value.ts'
import { MIB } from '../../base/limits.ts'
import { quote } from '../../base/text.ts'
import type { Problem, Rule } from '../../model/rule.ts'
import { asText, type Config, type RestTool } from './config.ts'
import { describeYaml, pathOfKey } from './decode.ts'
import { inputSchemaOf, placeInTool } from './exposed.ts'
import { STRICTER } from './rules.ts'

const MAX = { depth: 64, nodes: 4096, enumValues: 256, bytes: MIB }

const PRIMITIVES = new Set<unknown>(['string', 'number', 'integer', 'boolean', 'null'])

const NEEDED_TYPES = new Map([
  ['properties', 'object'],
  ['required', 'object'],
  ['additionalProperties', 'object'],
  ['items', 'array'],
])

function isType(type: unknown): boolean {
  return PRIMITIVES.has(type) || type === 'object' || type === 'array'
}

function hasRepeats(values: readonly unknown[]): boolean {
  return new Set(values).size < values.length
}

function enumFault(values: unknown, type: unknown): string | undefined {
  if (!Array.isArray(values) || values.length === 0 || values.length > MAX.enumValues) {
    return `enum must list 1 to ${MAX.enumValues} values`
  }
  if (!PRIMITIVES.has(type))
    return type === undefined || isType(type) ? 'enum needs a primitive type beside it' : undefined
  if (!values.every((value) => isOfType(value, type))) return `enum has a value that is not of type ${type}`
  return hasRepeats(values) ? 'enum repeats a value' : undefined
}

function keywordFault(keyword: string, value: unknown, { type }: JsonObject): string | undefined {
  const needed = NEEDED_TYPES.get(keyword)
  if (needed && type !== needed && (type === undefined || isType(type)))
    return `${keyword} needs type: ${needed} beside it`
  if (keyword !== 'default' && Array.isArray(value) && value.length > MAX.nodes) {
    return `${quote(keyword, 40)} has more than ${MAX.nodes} entries`
  }
  switch (keyword) {
    case 'type':
      return isType(value)
        ? undefined
        : `the type ${quote(value, 40)} is none of string, number, integer, boolean, array, object and "null"`
    case 'enum':
      return enumFault(value, type)
    case 'description':
      return typeof value === 'string' ? undefined : 'description must be a string'
    case 'examples':
      return Array.isArray(value) ? undefined : 'examples must be a list'
    case 'properties':
      return isObject(value) ? undefined : 'properties must be a mapping'
    case 'required': {
      const isNames = Array.isArray(value) && value.every((name) => typeof name === 'string' && name !== '')
      return isNames && !hasRepeats(value) ? undefined : 'required must list distinct names, none of them empty'
    }
    default:
      return needed || keyword === 'default' ? undefined : `the keyword ${quote(keyword, 40)} is not supported`
  }
}

type SchemaFault = { path: Path; cause: string }

function* schemaFaults(schema: unknown, path: Path, depth: number, seen: { nodes: number }): Generator<SchemaFault> {
  if (++seen.nodes > MAX.nodes) return
  if (depth > MAX.depth) return yield { path, cause: `the schema is nested deeper than ${MAX.depth} levels` }
  if (!isObject(schema)) return yield { path, cause: `a schema must be a mapping, and this is ${describeYaml(schema)}` }
  for (const [keyword, value] of Object.entries(schema)) {
    const cause = keywordFault(keyword, value, schema)
    if (cause) yield { path: [...path, keyword], cause }
    else if (keyword === 'properties') {
      for (const [name, property] of Object.entries(value as JsonObject)) {
        yield* schemaFaults(property, [...path, keyword, name], depth + 1, seen)
      }
    } else if (keyword === 'items' || (keyword === 'additionalProperties' && typeof value !== 'boolean')) {
      yield* schemaFaults(value, [...path, keyword], depth + 1, seen)
    }
  }
}

function rejected(rule: Rule, path: Path, cause: string): Problem {
  return { rule, path, message: `Higress 2.2.4 will not load the config, though earlier versions do: ${cause}.` }
}

function* toolRejections(tool: RestTool): Generator<Problem> {
  const { legacyOnly = false } = tool
  if (typeof legacyOnly !== 'boolean')
    yield rejected(STRICTER.setting, pathOfKey(tool, 'legacyOnly'), 'legacyOnly must be true or false')
  if (legacyOnly !== false) return
  const schema = inputSchemaOf(tool)
  const place = placeInTool(tool)
  const seen = { nodes: 0 }
  for (const { path, cause } of schemaFaults(schema, ['inputSchema'], 0, seen)) {
    yield { ...rejected(STRICTER.schema, place(path), cause), atKey: true }
  }
  if (seen.nodes > MAX.nodes || utf8(JSON.stringify(schema)).length > MAX.bytes) {
    yield rejected(STRICTER.schema, pathOfKey(tool, 'args'), `the arguments exceed ${MAX.nodes} schemas or 1 MiB`)
  }
}

export function* newerVersionProblems(config: Config): Generator<Problem> {
  if (config.mode === 'rest') for (const tool of config.tools) yield* toolRejections(tool)
  if (config.mode === 'composed' && typeof (config.toolSet.version ?? '') !== 'string') {
    const problem = rejected(STRICTER.setting, pathOfKey(config.toolSet, 'version'), 'toolSet.version must be a string')
    yield { ...problem, fix: 'Put it in quotes.' }
  }
  if (config.mode !== 'proxy') return
  const path = ['server', 'protocolStrategy']
  const strategy = asText(config.server.protocolStrategy) || 'legacy'
  if (strategy !== 'legacy' && strategy !== 'modern') {
    yield rejected(STRICTER.setting, path, 'protocolStrategy must be "legacy" or "modern"')
  } else if (strategy === 'modern' && config.server.transport === 'sse') {
    yield rejected(STRICTER.setting, path, 'protocolStrategy "modern" needs the transport "http"')
  }
}
