import type { Finding } from '../model/finding.ts'
import type { Tokens } from '../model/tokens.ts'
import type { ChangeKind, Impact } from './kinds.ts'
import type { IgnoreRule } from './select.ts'

export type { ChangeKind, IgnoreRule, Impact }

export const SUBJECT_TYPES = ['server', 'tool', 'prompt', 'resource', 'resourceTemplate'] as const
export type SubjectType = (typeof SUBJECT_TYPES)[number]

/** A report, or any snapshot with these two keys. Whatever else it has of a report is used. */
export interface Comparable {
  categories: object
  entries: object
}

export interface CompareOptions {
  before: Comparable
  after: Comparable
  /** Changes to leave out of `changes`, `impact` and `hasChanges`. */
  ignore?: IgnoreRule[]
}

/** A run of words, with its invisible characters spelled out. */
export interface WordRun {
  type: 'same' | 'removed' | 'added'
  text: string
}

/** `kind`, `subjectType`, `subject` and `path` together name a change, in the same way on every run. */
export interface Change {
  kind: ChangeKind
  impact: Impact
  subjectType: SubjectType
  /** The name of the tool or prompt, the URI of the resource, or `server`. */
  subject: string
  /** The field within the subject, such as `inputSchema.properties.city.enum`. Empty for the subject as a whole. */
  path: string
  /** Null where there was, or is, no value. */
  before: unknown
  after: unknown
  message: string
  /** The word diff, where a text changed. */
  words?: WordRun[]
}

export interface ValueChange {
  before: unknown
  after: unknown
}

export interface FieldChange extends ValueChange {
  field: string
}

export interface FieldsDiff {
  changed: Record<string, ValueChange>
}

export interface ListDiff {
  added: string[]
  removed: string[]
  modified: { name: string; changes: FieldChange[] }[]
}

export interface CapabilitiesDiff {
  added: Record<string, unknown>
  removed: Record<string, unknown>
  modified: Record<string, ValueChange>
}

export interface X402Diff extends FieldsDiff {
  /** The tools that have a payment request now and had none. */
  toolsAdded: string[]
  toolsRemoved: string[]
  toolsModified: { toolName: string; changes: FieldChange[] }[]
}

export interface LatencyDiff {
  changed: Record<string, { before: number; after: number; delta: number }>
}

export interface Diff {
  server: FieldsDiff
  capabilities: CapabilitiesDiff
  tools: ListDiff
  prompts: ListDiff
  resources: ListDiff
  resourceTemplates: ListDiff
  x402: X402Diff
  auth: FieldsDiff
  latency: LatencyDiff
  categories: FieldsDiff
}

export interface Comparison {
  /** Always true: a comparison that cannot be made throws. */
  status: boolean
  /** What could not be compared, and doubts about the pair. */
  findings: Finding[]
  hasChanges: boolean
  diff: Diff
  /** Worst first. */
  changes: Change[]
  impact: Impact | 'none'
  /** How many changes `ignore` left out, if any. `diff` still has them. */
  ignored?: number
  /** The estimated size of each side's tools. */
  tokens: { before: Tokens; after: Tokens }
}
