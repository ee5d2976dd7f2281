import * as z from 'zod'
import { parseInput } from '../../model/parse-input.ts'
import { resolveProfiles } from '../../rules/providers/index.ts'
import { lintOptionFields } from './options.ts'
import { type LintSetup, setupOf } from './setup-of.ts'
import type { LintOptions } from './types.ts'

export type { LintSetup } from './setup-of.ts'

const OptionsSchema = z.object(lintOptionFields)

/** Throws an `InputError` for a bad option, an unknown target or a malformed profile. */
export function setUpLint(options: LintOptions): LintSetup {
  const given = parseInput(OptionsSchema, options)
  return setupOf(resolveProfiles(given), given)
}
