import { refuse } from '../../input.ts'
import { quote } from '../../text.ts'
import { parseOwnProfiles } from './own-profiles.ts'
import type { Profile } from './profile.ts'
import { ANTHROPIC } from './profiles/anthropic.ts'
import { BEDROCK } from './profiles/bedrock.ts'
import { GEMINI, GEMINI_JSON_SCHEMA } from './profiles/gemini.ts'
import { CLAUDE_CODE, CURSOR, VSCODE } from './profiles/hosts.ts'
import { MISTRAL } from './profiles/mistral.ts'
import { OPENAI } from './profiles/openai.ts'
import { PORTABLE } from './profiles/portable.ts'
import { RULES } from './rules.ts'

export type { Constraint, Evidence, Profile } from './profile.ts'

export const BUILT_IN_PROFILES: readonly Profile[] = [
  ANTHROPIC,
  OPENAI,
  GEMINI,
  GEMINI_JSON_SCHEMA,
  MISTRAL,
  BEDROCK,
  VSCODE,
  CURSOR,
  CLAUDE_CODE,
  PORTABLE,
]

export interface ProfileChoice {
  /** Ids of built-in profiles, or of the user's own. */
  targets?: readonly string[]
  /** Adds `generic-strict` and each of the user's own profiles. */
  portable?: boolean
  /** The user's own: a list, or a map by id, in our format or mcpconform's. One replaces a built-in of its id. */
  profiles?: unknown
}

/** The profiles to check against, each once. Throws an `InputError` for an unknown target or a bad profile. */
export function resolveProfiles({ targets = [], portable = false, profiles }: ProfileChoice): Profile[] {
  const own = parseOwnProfiles(profiles)
  const known = new Map([...BUILT_IN_PROFILES, ...own].map((profile) => [profile.id, profile]))
  const ids = new Set(portable ? [...targets, PORTABLE.id, ...own.map(({ id }) => id)] : targets)
  return [...ids].map(
    (id) =>
      known.get(id) ??
      refuse(
        RULES.unknownTarget,
        'targets',
        `There is no target ${quote(id)}. The known ones are ${[...known.keys()].join(', ')}.`,
      ),
  )
}
