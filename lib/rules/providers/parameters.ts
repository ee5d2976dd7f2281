import * as z from 'zod'
import { visible } from '../../base/text.ts'
import { DIALECTS } from '../schema/dialect.ts'
import { PATTERN_FEATURES } from '../schema/pattern.ts'
import { compileNamePattern } from './linear-pattern.ts'
import type { NamePattern } from './name-pattern.ts'

function compiles(pattern: string): boolean {
  try {
    compileNamePattern(pattern)
    return true
  } catch {
    return false
  }
}

// The fields that both profile formats are made of.
export const id = z
  .string()
  .regex(/^[a-zA-Z0-9][\w.-]{0,63}$/, 'Expected an id of letters, digits and "-", such as "my-host"')
export const text = z.string().max(500).transform(visible)
export const pattern = z
  .string()
  .max(300, { abort: true })
  .refine(compiles, 'Expected a regular expression of modest size, without lookaround or backreferences')
export const count = z.int().min(0)
export const names = z.array(z.string().max(100)).max(200)
export const flag = z.boolean().optional()

const limit = { max: count }
const keywords = { keywords: names }

/** Each kind of constraint, with its parameters. The reference page on providers says what they mean. */
export const PARAMETERS = {
  'name-pattern': { pattern },
  'name-length': limit,
  'prefixed-name-length': { ...limit, overhead: count, assumedPrefix: count, maxPrefix: count.optional() },
  'description-length': limit,
  'description-not-empty': {},
  'tool-count': limit,
  'total-bytes': limit,
  'optional-parameters': limit,
  'union-parameters': limit,
  dialect: { dialect: z.enum(DIALECTS), unlessDeclared: flag },
  'refused-keywords': keywords,
  'allowed-keywords': keywords,
  'unenforced-keywords': keywords,
  'root-keywords': keywords,
  formats: { formats: names },
  'min-items': limit,
  'pattern-features': { features: z.array(z.enum(PATTERN_FEATURES)).max(PATTERN_FEATURES.length) },
  'enum-values': {
    types: z
      .array(z.enum(['string', 'number', 'boolean', 'null']))
      .min(1)
      .max(4),
  },
  'no-empty-enum-value': {},
  'root-properties': {},
  'property-names': { pattern },
  'array-items': { plainOnly: flag },
  'no-tuples': {},
  'single-type': {},
  'typed-nodes': {},
  'typed-properties': {},
  'object-keywords': {},
  'closed-objects': {},
  'all-required': {},
  'no-any-of': {},
  'lone-any-of': {},
  'simple-all-of': {},
  refs: { allow: z.enum(['none', 'local', 'under-defs', 'root-defs']) },
  'ref-siblings': keywords,
  'no-recursion': { requiredOnly: flag },
  depth: { ...limit, countArrays: flag },
  'property-count': limit,
  'enum-count': limit,
  'schema-characters': limit,
  'enum-characters': { ...limit, overValues: count },
}

export type ConstraintKind = keyof typeof PARAMETERS

type ValuesOf<Fields extends z.ZodRawShape> = keyof Fields extends never
  ? unknown
  : 'pattern' extends keyof Fields
    ? NamePattern
    : z.output<z.ZodObject<Fields>>
export type ConstraintParameters = { [Kind in ConstraintKind]: ValuesOf<(typeof PARAMETERS)[Kind]> }
