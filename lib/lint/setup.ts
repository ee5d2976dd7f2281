import * as z from 'zod'
import type { Finding } from '../findings.ts'
import { parseInput } from '../input.ts'
import { resolveProfiles } from '../rules/providers/index.ts'
import { lintOptionFields } from './options.ts'
import type { LintOptions } from './types.ts'

/** Checked options, ready for any number of files or servers. */
export interface LintSetup {
  targets: string[]
  profiles: ReturnType<typeof resolveProfiles>
  mode: 'default' | 'strict'
  applyOverrides(findings: readonly Finding[]): Finding[]
}

const OptionsSchema = z.object(lintOptionFields)

/** Throws an `InputError` for a bad option, an unknown target or a malformed profile. */
export function setUpLint(options: LintOptions): LintSetup {
  const { mode = 'default', rules = {}, ...choice } = parseInput(OptionsSchema, options)
  const profiles = resolveProfiles(choice)
  const settings = new Map(Object.entries(rules))
  return {
    targets: profiles.map(({ id }) => id),
    profiles,
    mode,
    applyOverrides: (findings) =>
      findings.flatMap((finding) => {
        const setting = settings.get(finding.code)
        if (setting === undefined) return finding
        return setting === 'off' ? [] : { ...finding, severity: setting === 'warn' ? 'warning' : setting }
      }),
  }
}
