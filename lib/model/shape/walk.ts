import type { Path } from '../../base/json/path.ts'
import type { JsonObject } from '../../base/json/value.ts'
import type { Problem, Rule } from '../rule.ts'

// The walk of a value beside its shape. It finds where they differ, and the format's `Wording` judges each difference.

export interface FixedShape {
  /** What the value must be, for messages: "a string". */
  expected: string
  /** The rule to report under, where the wording's usual one does not suit. */
  rule?: Rule
  /** The allowed values, where they are few. */
  choices?: readonly string[]
  hasType(value: unknown): boolean
  /** Checks the inside of a value that has the right type. */
  inspect?(value: unknown, cursor: Cursor): Iterable<Problem>
}

/** What a value must look like. A function gives the shape for a revision, or nothing if that has no such field. */
export type Shape = FixedShape | ((revision: string) => Shape | undefined)
export type Fields = Readonly<Record<string, Shape>>

export interface Mismatch {
  /** `value` means that the type is right. */
  kind: 'type' | 'value'
  value: unknown
  shape: FixedShape
  isOptional?: boolean
}

/** A field that an object lacks, and either needs or holds under another spelling. */
export interface AbsentField {
  key: string
  shape: FixedShape
  isRequired: boolean
  /** The object's key that differs from this one only in case and separators. */
  written?: string
  holder: JsonObject
}

export interface UnknownKey {
  key: string
  known: readonly string[]
  required: Fields
  optional: Fields
  holder: JsonObject
}

/** How one format words what the walk finds. For a field or a key, the cursor stands at the object that holds it. */
export interface Wording {
  mismatch(mismatch: Mismatch, cursor: Cursor): Iterable<Problem>
  absent(field: AbsentField, cursor: Cursor): Iterable<Problem>
  /** Left out where a format allows keys that it does not define. */
  unknown?(key: UnknownKey, cursor: Cursor): Iterable<Problem>
}

/** Where a walk stands, and what it checks against. */
export interface Cursor {
  path: Path
  wording: Wording
  /** The date of the format's revision, or '' if it has none. */
  revision: string
  /** A number as the text spells it, where there is a text. Parsing may have rounded it. */
  numberAt?(path: Path): string | undefined
}

export function resolve(shape: Shape | undefined, revision: string): FixedShape | undefined {
  return typeof shape === 'function' ? resolve(shape(revision), revision) : shape
}

export function inside(cursor: Cursor, ...keys: Path): Cursor {
  return { ...cursor, path: [...cursor.path, ...keys] }
}

/** The problems of a value, found as they are drawn, so that a caller with a limit can stop early. */
export function visit(shape: Shape | undefined, value: unknown, cursor: Cursor, isOptional = false): Iterable<Problem> {
  const fixed = resolve(shape, cursor.revision)
  if (!fixed) return []
  if (fixed.hasType(value)) return fixed.inspect?.(value, cursor) ?? []
  return cursor.wording.mismatch({ kind: 'type', value, shape: fixed, isOptional }, cursor)
}
