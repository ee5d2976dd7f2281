import type { Surroundings } from './checked.ts'
import { CHECKS } from './checks.ts'
import { detectType } from './detect.ts'
import type { Reading } from './reading.ts'
import { conclude, type LintedFile } from './result.ts'
import type { LintSetup } from './setup.ts'

/** `lint()` for callers whose arguments are checked already, and who may print source lines. */
export function lintFile(reading: Reading, setup: LintSetup, surroundings: Surroundings = {}): LintedFile {
  const type = reading.source.type ?? detectType(reading)
  return conclude(type, CHECKS[type](reading, setup, surroundings), reading, setup)
}
