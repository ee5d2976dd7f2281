import type { Severity } from './finding.ts'

/** The options of `lint` that an example needs. */
export interface ExampleOptions {
  host?: string
  targets?: string[]
  mode?: 'strict'
  protocolVersion?: string
  maxTokens?: number
  profiles?: object[]
}

/** A file that breaks a rule, and the same file mended. The rule tests run it, and the rule reference shows it. */
export interface RuleExample extends ExampleOptions {
  /** A string is the file's text. Anything else is written as JSON, or for Higress as YAML. */
  bad: string | object
  good: string | object
  /** The JSON Pointer of the finding. */
  at: string
  /** The finding's severity, where it is not the rule's usual one. */
  severity?: Severity
  /** The texts of the other files in its folder, by name. */
  beside?: Record<string, string>
  /** A sentence for the reader, with code in backticks. */
  note?: string
}

/** The examples of one family, by code. */
export type RuleExamples = Record<string, RuleExample>

/** Gives a function that declares an example by what differs: `file` makes each whole file from its part. */
export function examplesOf<Part>(file: (part: Part) => string | object) {
  return (at: string, bad: Part, good: Part, more: Partial<RuleExample> = {}): RuleExample => ({
    at,
    bad: file(bad),
    good: file(good),
    ...more,
  })
}
