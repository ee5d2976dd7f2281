import * as z from 'zod'
import { count, flag, id, names, pattern, text } from './parameters.ts'
import type { Constraint, Grounds, Profile } from './profile.ts'

const max = count.nullish()
const list = names.optional()
const remark = z.string().optional()
const sizes = { maxNestingDepth: max, maxProperties: max }
const inputSchema = z.strictObject({
  ...sizes,
  dialect: z.enum(['draft-2020-12', 'draft-07', 'openapi-3.0', 'subset']).optional(),
  rootMustBeObject: flag,
  supportedKeywords: list,
  unsupportedKeywords: list,
  unenforcedKeywords: list,
  ignoredKeywords: list,
  supportedStringFormats: list,
  allowsRefs: flag,
  allowsRecursion: flag,
  allowsAnyOf: flag,
})
const strict = z.strictObject({
  ...sizes,
  requiresAdditionalPropertiesFalse: flag,
  requiresAllPropertiesRequired: flag,
  rejectsUnenforcedKeywords: flag,
})

/** A profile file of mcpconform. */
const ForeignProfileSchema = z.strictObject({
  $schema: remark,
  id,
  displayName: text.optional(),
  kind: remark,
  verified: flag,
  source: z.string().max(2000).optional(),
  lastVerified: remark,
  notes: remark,
  toolName: z.strictObject({ pattern: pattern.optional(), maxLength: max, caseSensitive: flag }).optional(),
  toolDescription: z.strictObject({ maxLength: max }).optional(),
  tools: z.strictObject({ maxCount: max, maxTotalBytes: max }).optional(),
  inputSchema: inputSchema.optional(),
  strict: strict.optional(),
})

type ForeignProfile = z.output<typeof ForeignProfileSchema>
type Limit = z.output<typeof max>
type SizeLimits = Partial<Record<keyof typeof sizes, Limit>>
type Candidate = Constraint | false | undefined

type LimitKind = 'name-length' | 'description-length' | 'tool-count' | 'total-bytes' | 'property-count'

function limit(kind: LimitKind, max: Limit, grounds: Grounds): Candidate {
  return max ? { kind, max, ...grounds } : undefined
}

function sizeConstraints({ maxNestingDepth, maxProperties }: SizeLimits, grounds: Grounds): Candidate[] {
  return [
    maxNestingDepth ? { kind: 'depth', max: maxNestingDepth, countArrays: true, ...grounds } : undefined,
    limit('property-count', maxProperties, grounds),
  ]
}

function schemaConstraints({ inputSchema: schema = {}, strict = {} }: ForeignProfile, grounds: Grounds): Candidate[] {
  const { supportedKeywords, unsupportedKeywords = [], unenforcedKeywords = [], ignoredKeywords = [] } = schema
  const tolerated = [...unenforcedKeywords, ...ignoredKeywords]
  const inStrict: Grounds = { ...grounds, mode: 'strict' }
  return [
    schema.dialect === 'draft-2020-12' && { kind: 'dialect', dialect: '2020-12', ...grounds },
    schema.dialect === 'draft-07' && { kind: 'dialect', dialect: 'draft-07', ...grounds },
    supportedKeywords && {
      kind: 'allowed-keywords',
      keywords: [...supportedKeywords, ...tolerated, '$schema', '$id'],
      ...grounds,
    },
    { kind: 'refused-keywords', keywords: unsupportedKeywords, ...grounds },
    { kind: 'unenforced-keywords', keywords: tolerated, ...grounds },
    schema.supportedStringFormats && { kind: 'formats', formats: schema.supportedStringFormats, ...inStrict },
    schema.allowsRefs === false && { kind: 'refs', allow: 'none', ...grounds },
    schema.allowsRecursion === false && { kind: 'no-recursion', ...grounds },
    schema.allowsAnyOf === false && { kind: 'no-any-of', ...grounds },
    ...sizeConstraints(schema, { ...grounds, mode: 'default' }),
    ...sizeConstraints(
      {
        maxNestingDepth: strict.maxNestingDepth ?? schema.maxNestingDepth,
        maxProperties: strict.maxProperties ?? schema.maxProperties,
      },
      inStrict,
    ),
    strict.requiresAdditionalPropertiesFalse && { kind: 'closed-objects', ...inStrict },
    strict.requiresAllPropertiesRequired && { kind: 'all-required', ...inStrict },
    strict.rejectsUnenforcedKeywords && { kind: 'refused-keywords', keywords: unenforcedKeywords, ...inStrict },
  ]
}

function convert(foreign: ForeignProfile): Profile {
  const { id, displayName = id, verified, toolName = {}, toolDescription = {}, tools = {} } = foreign
  const source = /https?:\/\/[!-:<-~]+/.exec(foreign.source ?? '')?.[0]
  const grounds: Grounds = { evidence: verified === false ? 'unconfirmed' : 'documented', ...(source && { source }) }
  const candidates: Candidate[] = [
    toolName.pattern !== undefined && { kind: 'name-pattern', pattern: toolName.pattern, ...grounds },
    limit('name-length', toolName.maxLength, grounds),
    limit('description-length', toolDescription.maxLength, grounds),
    limit('tool-count', tools.maxCount, grounds),
    limit('total-bytes', tools.maxTotalBytes, grounds),
    ...schemaConstraints(foreign, grounds),
  ]
  return { id, name: displayName, verified, constraints: candidates.filter((candidate) => !!candidate) }
}

/** Reads a profile in mcpconform's format as one of ours. */
export const McpconformSchema: z.ZodType<Profile> = ForeignProfileSchema.transform(convert)
