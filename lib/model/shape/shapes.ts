import { shortened, toPointer } from '../../base/json/path.ts'
import { dig, isObject, type JsonObject } from '../../base/json/value.ts'
import { folded } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import type { Revision } from '../revisions.ts'
import { isError, type Problem, type Rule } from '../rule.ts'
import { type Cursor, type Fields, type FixedShape, inside, resolve, type Shape, visit } from './walk.ts'

// The shapes in which formats are declared. Unlike a schema validator, they give one problem for one mistake.

export type { Fields, FixedShape, Shape }
export type ObjectFields = readonly [required: Fields, optional?: Fields]

export const anything: FixedShape = { expected: 'a JSON value', hasType: () => true }
export const string: FixedShape = { expected: 'a string', hasType: (value) => typeof value === 'string' }
export const boolean: FixedShape = { expected: 'true or false', hasType: (value) => typeof value === 'boolean' }
export const number: FixedShape = { expected: 'a number', hasType: (value) => typeof value === 'number' }
export const integer: FixedShape = { expected: 'an integer', hasType: Number.isInteger }
export const nothing: FixedShape = { expected: 'null', hasType: (value) => value === null }
export const anyObject: FixedShape = { expected: 'an object', hasType: isObject }

/** One shape from a revision on, and another, or no such field, before it. */
export function since(first: Revision, shape: Shape | undefined, earlier?: Shape): Shape {
  return (revision) => (revision >= first ? shape : earlier)
}

export function before(first: Revision, shape: Shape): Shape {
  return since(first, undefined, shape)
}

export function onlyIn(only: Revision, shape: Shape): Shape {
  return (revision) => (revision === only ? shape : undefined)
}

function alternatives(names: readonly string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} or ${names.at(-1)}` : names.join('')
}

/** Narrows a type to the values that pass a test. */
export function limited<Value>(
  type: FixedShape,
  expected: string,
  allows: (value: Value) => boolean,
  rule?: Rule,
): FixedShape {
  const shape = { expected, rule, hasType: type.hasType }
  return {
    ...shape,
    inspect: (value, cursor) =>
      allows(value as Value) ? [] : cursor.wording.mismatch({ kind: 'value', value, shape }, cursor),
  }
}

export function oneOf(...values: string[]): FixedShape {
  return limited(string, alternatives(values.map((value) => quote(value))), (value: string) => values.includes(value))
}

export function arrayOf(item: Shape, max = Number.POSITIVE_INFINITY): FixedShape {
  const array = { expected: 'an array', hasType: Array.isArray }
  const short = limited(array, `at most ${max} items`, (list: unknown[]) => list.length <= max)
  return {
    ...array,
    *inspect(list: unknown[], cursor) {
      yield* visit(short, list, cursor)
      for (const [index, value] of list.entries()) yield* visit(item, value, inside(cursor, index))
    },
  }
}

export const strings: FixedShape = { ...arrayOf(string), expected: 'an array of strings' }

/** An object that a function checks, where a declaration cannot say what it needs. */
export function inspected(inspect: (value: JsonObject, cursor: Cursor) => Iterable<Problem>): FixedShape {
  return { ...anyObject, inspect }
}

export function mapOf(item: Shape): FixedShape {
  return inspected(function* (map, cursor) {
    for (const [key, value] of Object.entries(map)) yield* visit(item, value, inside(cursor, key))
  })
}

/** An object with these required and optional fields. The wording decides whether it may have others. */
export function object(required: Fields, optional: Fields = {}): FixedShape {
  const known = Object.keys({ ...required, ...optional })
  return inspected(function* (holder, cursor) {
    const unknown = Object.keys(holder).filter((key) => !known.includes(key))
    const spellings = unknown.length > 0 ? new Map(unknown.map((key) => [folded(key), key])) : undefined
    for (const key of known) {
      const needed = resolve(required[key], cursor.revision)
      const shape = needed ?? resolve(optional[key], cursor.revision)
      const value = dig(holder, key)
      if (value !== undefined) yield* visit(shape, value, inside(cursor, key), !needed)
      else if (shape) {
        const written = spellings?.get(folded(key))
        if (needed || written)
          yield* cursor.wording.absent({ key, shape, isRequired: !!needed, written, holder }, cursor)
      }
    }
    for (const key of unknown) yield* cursor.wording.unknown?.({ key, known, required, optional, holder }, cursor) ?? []
  })
}

/** An object with the fields of several shapes. Where two of them fault one field, only the first is reported. */
export function allOf(...parts: (Shape | undefined)[]): FixedShape {
  return inspected(function* (value, cursor) {
    const reported = new Set<string>()
    for (const part of parts) {
      for (const problem of visit(part, value, cursor)) {
        const pointer = toPointer(shortened(problem.path))
        if (!reported.has(pointer)) yield problem
        reported.add(pointer)
      }
    }
  })
}

/** A union whose branches differ in JSON type. */
export function either(...branches: Shape[]): Shape {
  return (revision) => {
    const shapes = branches.flatMap((branch) => resolve(branch, revision) ?? [])
    const branchOf = (value: unknown): FixedShape | undefined => shapes.find((shape) => shape.hasType(value))
    return {
      expected: alternatives(shapes.map(({ expected }) => expected)),
      hasType: (value) => branchOf(value) !== undefined,
      inspect: (value, cursor) => visit(branchOf(value), value, cursor),
    }
  }
}

/** A union of objects, whose branch a function picks. */
export function chosen(choose: (value: JsonObject, cursor: Cursor) => Shape | undefined): FixedShape {
  return inspected((value, cursor) => visit(choose(value, cursor), value, cursor))
}

/** A union of objects, whose branch is named by one field. */
export function tagged(tag: string, branches: Fields): FixedShape {
  return chosen((value, { revision }) => {
    const names = Object.keys(branches).filter((name) => resolve(branches[name], revision))
    const name = names.find((candidate) => candidate === value[tag])
    return name ? branches[name] : object({ [tag]: oneOf(...names) })
  })
}

export function fits(shape: Shape, value: unknown, cursor: Cursor): boolean {
  for (const problem of visit(shape, value, cursor)) if (isError(problem)) return false
  return true
}

/** A union of objects with no tag: the branch that shares most keys with the value, unless another fits as it is. */
export function bestFit(...branches: ObjectFields[]): FixedShape {
  const candidates = branches.map(([required, optional]) => ({
    shape: object(required, optional),
    keys: Object.keys({ ...required, ...optional }),
  }))
  return chosen((value, cursor) => {
    const shared = (keys: string[]): number => keys.filter((key) => Object.hasOwn(value, key)).length
    const ranked = candidates.toSorted((a, b) => shared(b.keys) - shared(a.keys)).map(({ shape }) => shape)
    return ranked.find((shape) => fits(shape, value, cursor)) ?? ranked[0]
  })
}

/** A shape whose errors are only warnings, for what a specification asks in words but its schema lets pass. */
export function advisory(shape: Shape): FixedShape {
  return {
    ...anything,
    *inspect(value, cursor) {
      for (const problem of visit(shape, value, cursor))
        yield isError(problem) ? { ...problem, severity: 'warning' } : problem
    },
  }
}

/** The first shape, and then, if the value had no fault, the second. */
export function also(first: FixedShape, second: Shape): FixedShape {
  return {
    ...first,
    inspect(value, cursor) {
      const problems = [...visit(first, value, cursor)]
      return problems.length > 0 ? problems : visit(second, value, cursor)
    },
  }
}
