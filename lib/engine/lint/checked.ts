import type { ParsedDocument, ParseFailure } from '../../base/parse/document.ts'
import { positionsIn } from '../../base/parse/positions.ts'
import { quote } from '../../base/text.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import type { Finding } from '../../model/finding.ts'
import { refuse } from '../../model/parse-input.ts'
import { isRevision, LATEST_LEGACY, nearestRevision, type Revision } from '../../model/revisions.ts'
import { type Problem, toFinding } from '../../model/rule.ts'
import type { Secrets } from './excerpts.ts'
import type { Reading } from './reading.ts'
import { LINT_RULES } from './rules.ts'
import type { LintSetup } from './setup.ts'
import type { LintResult } from './types.ts'

/** What only some callers know. */
export interface Surroundings {
  /** The revision to judge by when neither the caller nor the file names one. */
  baseline?: string
  /** The parsed package.json beside a server.json. It is asked for only then. */
  packageJson?(): unknown
}

/** What the check of one type gives. */
export interface Checked extends Pick<LintResult, 'host' | 'protocolVersion'> {
  findings: Finding[]
  secrets?: Secrets
  tools?: unknown[]
}

export type CheckOfType = (reading: Reading, setup: LintSetup, surroundings: Surroundings) => Checked

/** Gives each problem its line and column. One about a key's value points at the key, which is what people search for. */
export function placed(problems: readonly Problem[], text: string, document?: ParsedDocument): Finding[] {
  const positionOf = positionsIn(text)
  return problems.map((problem) => ({
    ...toFinding(problem),
    ...positionOf(problem.offset ?? document?.offsetOf(problem.path, 'key') ?? 0),
  }))
}

/** The revision to judge by, with a note if it only stands in for the one that was named. */
export function chooseRevision(version: string = LATEST_LEGACY): { revision: Revision; notes: Problem[] } {
  if (isRevision(version)) return { revision: version, notes: [] }
  const revision = nearestRevision(version)
  const message = `MCP ${quote(version)} is no revision that we know, so the rules of ${revision} were used.`
  return { revision, notes: [{ rule: LINT_RULES.specVersion, path: [], message }] }
}

export type JsonCheck = (
  document: ParsedDocument,
  reading: Reading,
  setup: LintSetup,
  surroundings: Surroundings,
) => Checked

export function syntaxError(
  { cause, message, fix, offset, path = [] }: ParseFailure,
  { name, text }: Reading,
): Checked {
  if (cause === 'limit') refuse(ARGUMENT_RULES.pastLimit, name, message)
  return { findings: placed([{ rule: LINT_RULES.parseError, path, offset, message, fix }], text), secrets: 'all' }
}

export function ofJson(check: JsonCheck): CheckOfType {
  return (reading, setup, surroundings) => {
    const { parsed } = reading
    return parsed.ok ? check(parsed.document, reading, setup, surroundings) : syntaxError(parsed, reading)
  }
}
