import { quote } from '../../base/text.ts'
import { refuse } from '../../model/parse-input.ts'
import type { Profile } from './profile.ts'
import { ANTHROPIC } from './profiles/anthropic.ts'
import { BEDROCK } from './profiles/bedrock.ts'
import { GEMINI, GEMINI_JSON_SCHEMA } from './profiles/gemini.ts'
import { CLAUDE_CODE, CURSOR, VSCODE } from './profiles/hosts.ts'
import { MISTRAL } from './profiles/mistral.ts'
import { MOONSHOT } from './profiles/moonshot.ts'
import { OPENAI } from './profiles/openai.ts'
import { PORTABLE } from './profiles/portable.ts'
import { RULES } from './rules.ts'

export const BUILT_IN_PROFILES: readonly Profile[] = [
  ANTHROPIC,
  OPENAI,
  GEMINI,
  GEMINI_JSON_SCHEMA,
  MISTRAL,
  MOONSHOT,
  BEDROCK,
  VSCODE,
  CURSOR,
  CLAUDE_CODE,
  PORTABLE,
]

export interface TargetChoice {
  /** Ids of built-in profiles, or of the user's own. */
  targets?: readonly string[]
  /** Adds `generic-strict` and each of the user's own profiles. */
  portable?: boolean
}

/** The profiles to check against, each once. Throws an `InputError` for an unknown target. */
export function chooseProfiles({ targets = [], portable }: TargetChoice, own: readonly Profile[] = []): Profile[] {
  const known = new Map([...BUILT_IN_PROFILES, ...own].map((profile) => [profile.id, profile]))
  const ids = new Set(portable ? [...targets, PORTABLE.id, ...own.map(({ id }) => id)] : targets)
  return [...ids].map((id) => {
    const message = `There is no target ${quote(id)}. The known ones are ${[...known.keys()].join(', ')}.`
    return known.get(id) ?? refuse(RULES.unknownTarget, 'targets', message)
  })
}
