import type { Finding } from '../../model/finding.ts'
import type { Mode, Profile } from '../../rules/providers/profile.ts'
import type { LintOptions } from './types.ts'

/** Checked options, ready for any number of files or servers. */
export interface LintSetup {
  targets: string[]
  profiles: Profile[]
  mode: Mode
  applyOverrides(findings: readonly Finding[]): Finding[]
}

/** For options that are checked already. It stands apart from `setUpLint` so that the CLI can start without zod. */
export function setupOf(profiles: Profile[], { mode = 'default', rules = {} }: LintOptions): LintSetup {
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
