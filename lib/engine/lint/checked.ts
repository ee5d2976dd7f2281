import type { ParsedDocument, ParseFailure } from '../../base/parse/document.ts'
import { quote } from '../../base/text.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { isRevision, LATEST_LEGACY, nearestRevision, type Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import type { Secrets } from './excerpts.ts'
import type { Reading } from './reading.ts'
import { LINT_RULES } from './rules.ts'
import type { LintSetup } from './setup.ts'
import type { LintResult } from './types.ts'

/** What only some callers know. */
export interface Surroundings {
  /** The revision to judge by when neither the caller nor the file names one. */
  baseline?: string
  /** Whether decoding took a byte order mark off the text. */
  hasBom?: boolean
  /** The parsed package.json beside a server.json. It is asked for only then. */
  packageJson?(): unknown
}

/** What the check of one type gives. */
export interface Checked extends Pick<LintResult, 'host' | 'protocolVersion'> {
  problems: Problem[]
  /** Places the problems that have no offset. */
  document?: ParsedDocument
  secrets?: Secrets
  tools?: unknown[]
}

export type CheckOfType = (reading: Reading, setup: LintSetup, surroundings: Surroundings) => Checked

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

export function syntaxError({ cause, message, fix, offset, path = [] }: ParseFailure, { name }: Reading): Checked {
  if (cause === 'limit') refuse(ARGUMENT_RULES.pastLimit, name, message)
  return { problems: [{ rule: LINT_RULES.parseError, path, offset, message, fix }], secrets: 'all' }
}

export function ofJson(check: JsonCheck): CheckOfType {
  return (reading, setup, surroundings) => {
    const { parsed } = reading
    return parsed.ok
      ? { document: parsed.document, ...check(parsed.document, reading, setup, surroundings) }
      : syntaxError(parsed, reading)
  }
}
