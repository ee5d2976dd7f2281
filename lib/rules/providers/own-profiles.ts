import * as z from 'zod'
import { type Path, toLocation } from '../../base/json/path.ts'
import { describeType, isObject } from '../../base/json/value.ts'
import { clip, visible } from '../../base/text.ts'
import { InputError, SEVERITIES } from '../../model/finding.ts'
import { refuse } from '../../model/parse-input.ts'
import { findingAt } from '../../model/rule.ts'
import { compileNamePattern } from './linear-pattern.ts'
import { McpconformSchema } from './mcpconform.ts'
import { flag, id, PARAMETERS, text } from './parameters.ts'
import { type Constraint, EVIDENCE_GRADES, MAX_PROFILES, type Profile } from './profile.ts'
import { RULES } from './rules.ts'

const MAX_CONSTRAINTS = 100
const MAX_ISSUES = 20

/** Our own profile format. Built on demand, since most runs have no profile of the user's. */
function profileSchema(): z.ZodType<Profile> {
  const grounds = {
    evidence: z.enum(EVIDENCE_GRADES),
    source: z
      .url({ protocol: /^https?$/ })
      .max(500)
      .optional(),
    severity: z.preprocess((value) => (value === 'warn' ? 'warning' : value), z.enum(SEVERITIES)).optional(),
    mode: z.enum(['default', 'strict']).optional(),
    effect: text.optional(),
    whenAlone: z.strictObject({ message: text, fix: text }).optional(),
  }
  const kinds = Object.entries(PARAMETERS).map(([kind, parameters]) =>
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

/** Each profile with its place in the argument. In a map, a profile's key is its id. */
function entriesOf(profiles: unknown): [Path, unknown][] {
  if (Array.isArray(profiles)) return profiles.map((profile, index) => [[index], profile])
  if (!isObject(profiles)) {
    const message = `Expected a list of profiles or a map by id, but it is ${describeType(profiles)}.`
    refuse(RULES.badProfile, 'profiles', message)
  }
  if (typeof profiles.id === 'string') return [[[], profiles]]
  return Object.entries(profiles).map(([id, profile]) => [[id], isObject(profile) ? { ...profile, id } : profile])
}

function compiled(constraint: Constraint): Constraint {
  return 'pattern' in constraint ? { ...constraint, ...compileNamePattern(constraint.pattern) } : constraint
}

function parseProfile(profile: unknown, place: Path): Profile {
  const schema = isObject(profile) && 'constraints' in profile ? profileSchema() : McpconformSchema
  const parsed = schema.safeParse(profile)
  if (parsed.success) return { ...parsed.data, constraints: parsed.data.constraints.map(compiled) }
  const id = isObject(profile) && typeof profile.id === 'string' ? ` "${profile.id}"` : ''
  throw new InputError(
    parsed.error.issues.slice(0, MAX_ISSUES).map((issue) => {
      const field = issue.path as Path
      const message = `In the profile${id}, ${toLocation(field) || 'the top level'} is not valid. ${issue.message}.`
      const location = toLocation([...place, ...field], 'profiles')
      return findingAt(RULES.badProfile, visible(clip(location, 200)), visible(clip(message, 1000)))
    }),
  )
}

/** The user's own profiles. One with `constraints` is in our format, and any other in mcpconform's. */
export function parseOwnProfiles(profiles: unknown): Profile[] {
  if (profiles === undefined || profiles === null) return []
  const entries = entriesOf(profiles)
  if (entries.length > MAX_PROFILES) {
    refuse(RULES.badProfile, 'profiles', `There are ${entries.length} profiles, over the limit of ${MAX_PROFILES}.`)
  }
  return entries.map(([place, profile]) => parseProfile(profile, place))
}
