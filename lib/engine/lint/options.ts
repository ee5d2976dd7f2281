import { parseInput } from '../../model/parse-input.ts'
import { resolveProfiles } from '../../rules/providers/index.ts'
import { LINT_OPTIONS } from '../option-table.ts'
import { optionsSchema } from '../options.ts'
import { type LintSetup, setupOf } from './setup.ts'
import type { LintOptions } from './types.ts'

const OptionsSchema = optionsSchema(LINT_OPTIONS)

/** Throws an `InputError` for a bad option, an unknown target or a malformed profile. */
export function setUpLint(options: LintOptions): LintSetup {
  const given = parseInput(OptionsSchema, options)
  return setupOf(resolveProfiles(given), given)
}
