import * as z from 'zod'
import { visible } from '../../base/text.ts'
import { SEVERITIES } from '../../model/finding.ts'
import { DIALECTS } from '../schema/dialect.ts'
import { PATTERN_FEATURES } from '../schema/pattern.ts'
import { compileNamePattern } from './linear-pattern.ts'
import { type ConstraintKind, type ConstraintParameters, EVIDENCE_GRADES, type Profile } from './profile.ts'

const MAX_CONSTRAINTS = 100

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

type ParameterSchemas = {
  [Kind in ConstraintKind]: Record<Exclude<keyof ConstraintParameters[Kind], 'linearTest'>, z.ZodType>
}

function parameterSchemas(): ParameterSchemas {
  const limit = { max: count }
  const keywords = { keywords: names }
  return {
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
    'root-properties': {},
    'property-names': { pattern },
    'array-items': { plainOnly: flag },
    'no-tuples': {},
    'single-type': {},
    'typed-nodes': {},
    'closed-objects': {},
    'all-required': {},
    'no-any-of': {},
    'lone-any-of': {},
    'simple-all-of': {},
    refs: { allow: z.enum(['none', 'local', 'root-defs']) },
    'ref-siblings': keywords,
    'no-recursion': { requiredOnly: flag },
    depth: { ...limit, countArrays: flag },
    'property-count': limit,
    'enum-count': limit,
    'schema-characters': limit,
    'enum-characters': { ...limit, overValues: count },
  }
}

/** Our own profile format. Built on demand, since most runs have no profile of the user's. */
export function profileSchema(): z.ZodType<Profile> {
  const grounds = {
    evidence: z.enum(EVIDENCE_GRADES),
    source: z
      .url({ protocol: /^https?$/ })
      .max(500)
      .optional(),
    severity: z.preprocess((value) => (value === 'warn' ? 'warning' : value), z.enum(SEVERITIES)).optional(),
    mode: z.enum(['default', 'strict']).optional(),
    effect: text.optional(),
  }
  const kinds = Object.entries(parameterSchemas()).map(([kind, parameters]) =>
    z.strictObject({ kind: z.literal(kind), ...parameters, ...grounds }),
  )
  const constraint = z.discriminatedUnion('kind', kinds as [(typeof kinds)[number]])
  return z
    .strictObject({
      id,
      name: text.optional(),
      notes: z.string().optional(),
      verified: flag,
      constraints: z.array(constraint).max(MAX_CONSTRAINTS),
    })
    .transform(({ id, name = id, verified, constraints }) => ({ id, name, verified, constraints }) as Profile)
}
