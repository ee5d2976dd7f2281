import type { ParsedDocument, ParseFailure } from '../../base/parse/document.ts'
import { quote } from '../../base/text.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { isRevision, LATEST_LEGACY, nearestRevision, type Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import type { Secrets } from './excerpts.ts'
import { LINT_RULES } from './rules.ts'
import type { LintSetup } from './setup-of.ts'
import type { ParsedSource } from './source.ts'
import type { LintResult } from './types.ts'

/** Facts about a file that only the CLI knows. */
export interface Surroundings {
  /** The revision to judge by when neither the caller nor the file names one. */
  baseline?: string
  /** Whether decoding took a byte order mark off the text. */
  hasBom?: boolean
  /** The parsed package.json beside a server.json. It is asked for only then. */
  packageJson?(): unknown
}

/** All that the check of a file is given. */
export type FileInput = ParsedSource & LintSetup & Surroundings

export interface FileProblems extends Pick<LintResult, 'host' | 'protocolVersion'> {
  problems: Problem[]
  /** Places the problems that have no offset. */
  document?: ParsedDocument
  secrets?: Secrets
  tools?: unknown[]
}

/** The check of one type of file. */
export type FileCheck = (input: FileInput) => FileProblems

/** The revision to judge by, with a note if it only stands in for the one named. `shown` is the one that the file shows. */
export function chooseRevision(
  { source, baseline }: FileInput,
  shown?: string,
): { revision: Revision; notes: Problem[] } {
  const version = source.protocolVersion ?? shown ?? baseline ?? LATEST_LEGACY
  if (isRevision(version)) return { revision: version, notes: [] }
  const revision = nearestRevision(version)
  const message = `MCP ${quote(version)} is no revision that we know, so the rules of ${revision} were used.`
  return { revision, notes: [{ rule: LINT_RULES.specVersion, path: [], message }] }
}

export function syntaxError({ cause, message, fix, offset, path = [] }: ParseFailure, name: string): FileProblems {
  if (cause === 'limit') refuse(ARGUMENT_RULES.pastLimit, name, message)
  return { problems: [{ rule: LINT_RULES.parseError, path, offset, message, fix }], secrets: 'all' }
}

/** The check of a type that is always JSON. A text that does not parse gets a syntax error instead. */
export function ofJson(check: (document: ParsedDocument, input: FileInput) => FileProblems): FileCheck {
  return (input) => {
    const { parsed, name } = input
    return parsed.ok ? { document: parsed.document, ...check(parsed.document, input) } : syntaxError(parsed, name)
  }
}
