import type { TextEdit } from '../base/edits.ts'

export const SEVERITIES = ['error', 'warning', 'info'] as const
export type Severity = (typeof SEVERITIES)[number]

/** `unknown`: the server is there but denied us access. */
export type Verdict = 'pass' | 'warn' | 'fail' | 'unknown'

export interface Finding {
  code: string
  severity: Severity
  location: string
  message: string
  fix?: string
  /** The source that the rule rests on. */
  docs?: string
  /** The provider or host profile that raised it. */
  target?: string
  /** The tool that it is about. */
  tool?: string
  file?: string
  line?: number
  column?: number
  /** With `endColumn`, the position just past the text at fault. A finding about something absent has no end. */
  endLine?: number
  endColumn?: number
  /** A JSON Pointer into the checked document. */
  pointer?: string
  /** The repair, where exactly one is right. `applyFixes` makes it. */
  edits?: TextEdit[]
}

export function verdictOf(findings: readonly Pick<Finding, 'severity'>[]): Exclude<Verdict, 'unknown'> {
  if (findings.some(({ severity }) => severity === 'error')) return 'fail'
  return findings.some(({ severity }) => severity === 'warning') ? 'warn' : 'pass'
}

/** Errors first. The order within a severity is kept. */
export function worstFirst<T extends Pick<Finding, 'severity'>>(findings: readonly T[]): T[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
}

/** Thrown for bad arguments or unreadable input, never for anything that a server does. */
export class InputError extends Error {
  readonly findings: Finding[]

  constructor(findings: Finding[]) {
    super(findings.map(({ code, location, message }) => `${code} ${location}: ${message}`).join('\n'))
    this.name = 'InputError'
    this.findings = findings
  }
}

/** A piece of a source line that is safe to print, and the index in it of the finding's place. */
export interface Excerpt {
  text: string
  caret: number
}
