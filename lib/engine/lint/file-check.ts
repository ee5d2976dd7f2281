import type { ParsedDocument, ParseFailure } from '../../base/parse/document.ts'
import { quote } from '../../base/text.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { type Excerpt, type Finding, verdictOf } from '../../model/finding.ts'
import { finish } from '../../model/finish.ts'
import { refuse } from '../../model/parse-input.ts'
import { isRevision, LATEST_LEGACY, nearestRevision, type Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { excerptsOf, type SecretSpans } from './excerpts.ts'
import { toolFit } from './fit.ts'
import { LINT_RULES } from './rules.ts'
import type { LintSetup } from './setup.ts'
import type { ParsedSource } from './source.ts'
import type { LintResult, LintType } from './types.ts'

/** Facts about a file that only the CLI knows. */
export interface Surroundings {
  /** The revision to judge by when neither the caller nor the file names one. */
  baseline?: string
  /** Whether decoding took a byte order mark off the text. */
  hasBom?: boolean
  /** The parsed package.json beside a server.json. It is asked for only then. */
  packageJson?(): unknown
  /** The text of a file, by its path from the folder of a server.json. */
  readBeside?(path: string): string | undefined
  /** The text is what a server has just sent. */
  isLive?: boolean
}

/** All that the check of a file is given. */
export type FileInput = ParsedSource & LintSetup & Surroundings

export interface FileProblems extends Pick<LintResult, 'host' | 'protocolVersion' | 'tokens'> {
  problems: Problem[]
  /** Places the problems that have no offset. */
  document?: ParsedDocument
  secrets?: SecretSpans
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

export interface LintedFile {
  result: LintResult
  excerptOf(finding: Finding): Excerpt | undefined
}

function inTextOrder(a: Finding, b: Finding): number {
  return (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0)
}

/** Runs the check of one type, and makes the result from its problems. */
export function lintAs(type: LintType, check: FileCheck, input: FileInput): LintedFile {
  const { source, text, overrides, targets, aboutOptions = [] } = input
  const { problems, document, secrets = [], tools, ...facts } = check(input)
  const inFile = finish(problems, { text, document, file: source.filename, overrides }).sort(inTextOrder)
  const findings = finish(aboutOptions, { overrides }).concat(inFile)
  const result: LintResult = { type, verdict: verdictOf(findings), findings, ...facts }
  if (tools) result.toolCount = tools.length
  if (tools && targets.length > 0) result.fit = toolFit(tools, targets, findings)
  return { result, excerptOf: excerptsOf(text, secrets) }
}
