import type { Overrides } from '../../model/finish.ts'
import type { Problem } from '../../model/rule.ts'
import type { Mode, Profile } from '../../rules/providers/profile.ts'
import type { LintOptions } from './types.ts'

/** Checked options, ready for any number of files or servers. */
export interface LintSetup {
  targets: string[]
  profiles: Profile[]
  mode: Mode
  maxTokens?: number
  overrides: Overrides
  /** Warnings about the options themselves, which join the file's findings. */
  aboutOptions?: Problem[]
}

/** For options that are checked already. It stands apart from `setUpLint` so that the CLI can start without zod. */
export function setupOf(profiles: Profile[], { mode = 'default', rules = {}, maxTokens }: LintOptions): LintSetup {
  return { targets: profiles.map(({ id }) => id), profiles, mode, maxTokens, overrides: rules }
}
