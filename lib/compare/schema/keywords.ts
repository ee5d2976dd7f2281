import { isObject, type JsonObject } from '../../base/json/value.ts'

export const JSON_TYPES = ['array', 'boolean', 'null', 'number', 'object', 'string'] as const
/** The type of a JSON value. Integers are numbers with one more constraint. */
export type JsonType = (typeof JSON_TYPES)[number]

const TYPES: readonly unknown[] = [...JSON_TYPES, 'integer']

const isAnything = (_value: unknown): _value is unknown => true
const isBoolean = (value: unknown): value is boolean => typeof value === 'boolean'
const isNumber = (value: unknown): value is number => typeof value === 'number'
const isString = (value: unknown): value is string => typeof value === 'string'
const isList = (value: unknown): value is unknown[] => Array.isArray(value)
const isNames = (value: unknown): value is string[] => isList(value) && value.every(isString)
const isType = (value: unknown): boolean => TYPES.includes(value)
const isTypes = (value: unknown): value is string | string[] => (isList(value) ? value.every(isType) : isType(value))
/** Draft 4 has a flag where later drafts have the bound. */
const isExclusiveBound = (value: unknown): value is number | boolean => isNumber(value) || isBoolean(value)

/** The keywords whose changes can be classified, each with the test of a well-formed value. */
const UNDERSTOOD = {
  allOf: isList,
  anyOf: isList,
  oneOf: isList,
  type: isTypes,
  nullable: isBoolean,
  enum: isList,
  const: isAnything,
  minimum: isNumber,
  maximum: isNumber,
  exclusiveMinimum: isExclusiveBound,
  exclusiveMaximum: isExclusiveBound,
  multipleOf: isNumber,
  minLength: isNumber,
  maxLength: isNumber,
  pattern: isString,
  format: isString,
  minItems: isNumber,
  maxItems: isNumber,
  uniqueItems: isBoolean,
  items: isAnything,
  prefixItems: isList,
  additionalItems: isAnything,
  minProperties: isNumber,
  maxProperties: isNumber,
  properties: isObject,
  required: isNames,
  additionalProperties: isAnything,
  propertyNames: isAnything,
}

export type Keyword = keyof typeof UNDERSTOOD
export type KeywordValue<Name extends Keyword> = (typeof UNDERSTOOD)[Name] extends (
  value: unknown,
) => value is infer Value
  ? Value
  : never

/** Keywords that admit and refuse nothing, but that a model reads. */
export const NOTES = new Set([
  'description',
  'default',
  'title',
  'examples',
  'example',
  'deprecated',
  'readOnly',
  'writeOnly',
  'enumNames',
  '$comment',
])

/** Keywords that only name or hold schemas. */
const BOOKKEEPING = new Set(['$schema', '$id', '$anchor', '$defs', 'definitions'])

/** A keyword's value, or undefined if it is absent or malformed. */
export function keywordOf<Name extends Keyword>(schema: JsonObject, name: Name): KeywordValue<Name> | undefined {
  const value = schema[name]
  return value !== undefined && UNDERSTOOD[name](value) ? (value as KeywordValue<Name>) : undefined
}

/** A keyword's values in all the schemas that have it. */
export function keywordsOf<Name extends Keyword>(schemas: readonly JsonObject[], name: Name): KeywordValue<Name>[] {
  return schemas.map((schema) => keywordOf(schema, name)).filter((value) => value !== undefined)
}

/** Whether a keyword says nothing more, once `$ref`s and combinators have been followed. */
export function isStructural(key: string, value: unknown, refResolves: boolean): boolean {
  if (key === '$ref') return refResolves
  return BOOKKEEPING.has(key) || ((key === 'allOf' || key === 'anyOf' || key === 'oneOf') && isList(value))
}

/** Whether a keyword is unknown, malformed, or one such as `not` or `if`, whose changes have no plain direction. */
export function isOpaque(key: string, value: unknown, refResolves: boolean): boolean {
  if (value === undefined || NOTES.has(key) || isStructural(key, value, refResolves)) return false
  return !Object.hasOwn(UNDERSTOOD, key) || !UNDERSTOOD[key as Keyword](value)
}

export function isReference(key: string): boolean {
  return key === '$ref' || key === '$dynamicRef' || key === '$recursiveRef'
}
