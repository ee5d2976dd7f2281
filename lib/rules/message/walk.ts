import { type Path, toLocation } from '../../base/json/path.ts'
import { describeType } from '../../base/json/value.ts'
import { clip, quote, visible } from '../../base/text.ts'
import type { Revision } from '../../model/revisions.ts'
import type { Problem, Rule } from '../../model/rule.ts'
import { FIELD } from './rules.ts'

export interface Context {
  revision: Revision
  /** A number as the text spells it, where there is a text. Parsing may have rounded it. */
  numberAt?(path: Path): string | undefined
}

/** Where a walk stands, and the list that it adds to. */
export interface Place extends Context {
  path: Path
  problems: Problem[]
}

export interface FixedShape {
  /** Continues "must be": "a string". */
  expected: string
  hasType(value: unknown): boolean
  /** Looks closer at a value of the right type. */
  inspect?(value: unknown, place: Place): void
}

/** What a value must look like. A function gives the shape for a revision, or nothing if that has no such field. */
export type Shape = FixedShape | ((revision: Revision) => Shape | undefined)

export function resolve(shape: Shape | undefined, revision: Revision): FixedShape | undefined {
  return typeof shape === 'function' ? resolve(shape(revision), revision) : shape
}

export function inside(place: Place, ...keys: Path): Place {
  return { ...place, path: [...place.path, ...keys] }
}

/** A path that is cheap to print. One huge key may stand above thousands of problems. */
export function shortened(path: Path): Path {
  return path.map((key) => (typeof key === 'string' ? clip(key, 256) : key))
}

export function nameOf(path: Path): string {
  return path.length === 0 ? 'The value' : `\`${visible(clip(toLocation(shortened(path)), 160))}\``
}

/** Adds a problem whose message is the field's name followed by `predicate`. */
export function report(
  place: Place,
  rule: Rule,
  predicate: string,
  more: Pick<Problem, 'fix' | 'severity'> = {},
): void {
  place.problems.push({ rule, path: place.path, message: `${nameOf(place.path)} ${predicate}`, ...more })
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the string ${quote(value, 40)}`
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : describeType(value)
}

export function reportMismatch(place: Place, rule: Rule, found: string, expected: string, fix?: string): void {
  report(place, rule, `is ${found}, but MCP ${place.revision} requires ${expected}, so the receiver may reject it.`, {
    fix: fix ?? `Make it ${expected}.`,
  })
}

export function visit(shape: Shape | undefined, value: unknown, place: Place, isOptional = false): void {
  const fixed = resolve(shape, place.revision)
  if (!fixed) return
  if (fixed.hasType(value)) fixed.inspect?.(value, place)
  else {
    const fix = isOptional && value === null ? 'Leave the field out when it has no value.' : undefined
    reportMismatch(place, FIELD.type, describeValue(value), fixed.expected, fix)
  }
}

export function problemsOf(shape: Shape | undefined, value: unknown, context: Context, path: Path = []): Problem[] {
  const place: Place = { ...context, path, problems: [] }
  visit(shape, value, place)
  return place.problems
}
