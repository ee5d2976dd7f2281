import { type Path, shortened, toLocation } from '../../base/json/path.ts'
import { describeType, isObject } from '../../base/json/value.ts'
import { clip, plural, quote, visible } from '../../base/text.ts'
import type { Revision } from '../../model/revisions.ts'
import type { Problem, Rule } from '../../model/rule.ts'
import { type Cursor, type FixedShape, inside, type Shape, visit, type Wording } from '../../model/shape/walk.ts'
import { FIELD } from './rules.ts'

export interface MessageContext extends Pick<Cursor, 'numberAt'> {
  revision: Revision
  /** The caller runs the lint's tool rules itself. */
  skipsToolRules?: boolean
}

export function pathLabel(path: Path): string {
  return path.length === 0 ? 'The value' : `\`${visible(clip(toLocation(shortened(path)), 160))}\``
}

/** A problem whose message is the field's name followed by `predicate`. */
export function problemAtCursor({ path }: Cursor, rule: Rule, predicate: string, more: Partial<Problem> = {}): Problem {
  return { rule, path, message: `${pathLabel(path)} ${predicate}`, ...more }
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the string ${quote(value, 40)}`
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : describeType(value)
}

export function mismatchAt(cursor: Cursor, rule: Rule, found: string, expected: string, fix?: string): Problem {
  const predicate = `is ${found}, but MCP ${cursor.revision} requires ${expected}, so the receiver may reject it.`
  return problemAtCursor(cursor, rule, predicate, { fix: fix ?? `Make it ${expected}.` })
}

/** The one problem of an absent field, which says what it has to hold. */
export function missingAt(cursor: Cursor, shape: FixedShape, written?: string): Problem {
  const key = quote(cursor.path.at(-1))
  const lacking = shape.hasType === isObject ? [...visit(shape, {}, { ...cursor, path: [] })] : []
  const content = lacking.length > 0 ? ` with ${lacking.map(({ path }) => quote(path[0])).join(', ')}` : ''
  const fix = written ? `Rename ${quote(written)} to ${key}.` : `Add ${key}, as ${shape.expected}${content}.`
  return mismatchAt(cursor, FIELD.missing, 'missing', shape.expected, fix)
}

const WORDING: Wording = {
  mismatch({ kind, value, shape, isOptional }, cursor) {
    const rule = kind === 'type' ? FIELD.type : (shape.rule ?? FIELD.value)
    const isTooLong = kind === 'value' && Array.isArray(value)
    const found = isTooLong ? `a list of ${plural(value.length, 'item')}` : describeValue(value)
    const fix = isOptional && value === null ? 'Leave the field out when it has no value.' : undefined
    return [mismatchAt(cursor, rule, found, shape.expected, fix)]
  },
  absent({ key, shape, isRequired, written }, cursor) {
    if (isRequired || !written) return [missingAt(inside(cursor, key), shape, written)]
    const predicate = `is not read, since MCP spells it ${quote(key)}.`
    return [problemAtCursor(inside(cursor, written), FIELD.spelling, predicate, { fix: `Rename it to ${quote(key)}.` })]
  },
}

export function cursorAt(path: Path, context: MessageContext): Cursor {
  return { ...context, path, wording: WORDING }
}

export function problemsOf(shape: Shape, value: unknown, context: MessageContext, path: Path = []): Problem[] {
  return [...visit(shape, value, cursorAt(path, context))]
}
