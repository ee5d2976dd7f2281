import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import type { JsonObject } from '../../../lib/base/json/value.ts'
import type { Revision } from '../../../lib/model/revisions.ts'
import { CORPUS } from '../../support/needs.ts'
import { JULY, JUNE, NOVEMBER } from './support.ts'

interface Schema {
  $ref?: string
  anyOf?: Schema[]
  allOf?: Schema[]
  type?: string | string[]
  const?: unknown
  enum?: unknown[]
  format?: string
  maximum?: number
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
  additionalProperties?: Schema | boolean
}

/** One kind of message that the official schema defines. */
export interface MessageKind {
  name: string
  /** For a response, the method that it answers. */
  answers?: string
  valid: fc.Arbitrary<unknown>
  accepts(message: unknown): boolean
}

export function readCorpus(name: string) {
  return JSON.parse(readFileSync(join(CORPUS, 'mcp-schema', `${name}.json`), 'utf8'))
}

const TEXTS: Record<string, string> = { uri: 'file:///notes', 'uri-template': 'file:///{path}', byte: 'aGk=' }

function merged(parts: fc.Arbitrary<unknown>[]) {
  return fc.tuple(...parts).map((values) => Object.assign({}, ...values))
}

/** Values that a schema accepts. Optional fields are mostly present, so that mutations reach them. */
function valuesOf(schema: Schema, definitions: Record<string, Schema>): fc.Arbitrary<unknown> {
  const inner = (child: Schema) => valuesOf(child, definitions)
  const name = schema.$ref?.split('/').at(-1)
  if (name) return name === 'JSONValue' ? fc.constant('value') : inner(definitions[name] as Schema)
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(inner))
  if (schema.allOf) return merged(schema.allOf.map(inner))
  if ('const' in schema) return fc.constant(schema.const)
  if (schema.enum) return fc.constantFrom(...schema.enum)
  if (Array.isArray(schema.type)) return fc.oneof(...schema.type.map((type) => inner({ type })))
  if (schema.items) return fc.array(inner(schema.items), { minLength: 1, maxLength: 1 })
  if (schema.type === 'object') {
    const { properties = {}, required = [], additionalProperties: others } = schema
    const fields = Object.entries(properties).map(([key, child]) => {
      const field = inner(child).map((value) => ({ [key]: value }))
      return required.includes(key) ? field : fc.option(field, { nil: {}, freq: 8 })
    })
    const isMap = typeof others === 'object' && Object.keys(others).length > 0
    return merged(isMap ? [...fields, inner(others).map((text) => ({ text }))] : fields)
  }
  const constants: JsonObject = { boolean: true, integer: 3, number: 0.25, null: null }
  const type = schema.type ?? 'string'
  return fc.constant(type in constants ? constants[type] : (TEXTS[schema.format ?? ''] ?? 'text'))
}

/** Every request, notification, result and error that a revision's schema defines, read from that schema. */
export function messageKinds(revision: Revision): MessageKind[] {
  const document = readCorpus(revision)
  const section = revision === JUNE ? 'definitions' : '$defs'
  const definitions: Record<string, Schema> = document[section]
  const ajv = new (revision === JUNE ? Ajv : Ajv2020)({ strict: false, validateFormats: false })
  ajv.addSchema(document, 'mcp')
  const ref = (name: string): Schema => ({ $ref: `mcp#/${section}/${name}` })
  const kind = (name: string, parts: Schema[], answers?: string): MessageKind => ({
    name,
    answers,
    valid: valuesOf({ allOf: parts }, definitions),
    accepts: ajv.compile({ allOf: parts }),
  })
  const resultKind = (name: string, method: string, resultType = 'complete'): MessageKind => {
    const tag = { type: 'object', properties: { resultType: { const: resultType } }, required: ['resultType'] }
    const envelope = ref(revision === JUNE ? 'JSONRPCResponse' : 'JSONRPCResultResponse')
    const around = (result: Schema) => [envelope, { type: 'object', properties: { result }, required: ['result'] }]
    const { accepts } = kind(name, around(ref(name)))
    const result = revision === JULY ? { allOf: [ref(name), tag] } : ref(name)
    return { ...kind(`${name} of ${method}`, around(result), method), accepts }
  }

  const kinds = [kind('an error', [ref(revision === JUNE ? 'JSONRPCError' : 'JSONRPCErrorResponse')])]
  for (const [name, { properties }] of Object.entries(definitions)) {
    const method = properties?.method?.const as string | undefined
    if (properties?.error?.allOf) kinds.push(kind(name, [ref(name)]))
    // In 2026-07-28, requests with no envelope are reached through InputRequiredResult.
    if (!method || (revision === JULY && !properties?.jsonrpc)) continue
    const isRequest = name.endsWith('Request')
    kinds.push(kind(name, [ref(isRequest ? 'JSONRPCRequest' : 'JSONRPCNotification'), ref(name)]))
    if (!isRequest) continue
    const resultName = name.replace(/Request$/, 'Result')
    kinds.push(resultKind(resultName in definitions ? resultName : 'EmptyResult', method))
    const params = definitions[`${name}Params`]
    const takes = (key: string) => params?.properties?.[key] !== undefined
    if (takes('inputResponses')) kinds.push(resultKind('InputRequiredResult', method, 'input_required'))
    if (revision === NOVEMBER && (takes('task') || params?.anyOf)) kinds.push(resultKind('CreateTaskResult', method))
  }
  return kinds
}
