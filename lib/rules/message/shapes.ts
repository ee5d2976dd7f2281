import { toPointer } from '../../base/json/path.ts'
import { isObject, type JsonObject } from '../../base/json/value.ts'
import { plural, quote } from '../../base/text.ts'
import type { Revision } from '../../model/revisions.ts'
import { isError } from '../../model/rule.ts'
import { FIELD } from './rules.ts'
import {
  describeValue,
  type FixedShape,
  inside,
  type Place,
  problemsOf,
  report,
  reportMismatch,
  resolve,
  type Shape,
  shortened,
  visit,
} from './walk.ts'

// The words in which protocol/ declares MCP. Unlike a schema validator, they give one problem for one mistake.

export type Fields = Readonly<Record<string, Shape>>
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

export function alternatives(names: readonly string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} or ${names.at(-1)}` : names.join('')
}

/** Narrows a type to the values that pass a test. */
export function limited<Value>(
  type: FixedShape,
  expected: string,
  allows: (value: Value) => boolean,
  rule: (typeof FIELD)['value' | 'format'] = FIELD.value,
): FixedShape {
  return {
    expected,
    hasType: type.hasType,
    inspect(value, place) {
      if (!allows(value as Value)) reportMismatch(place, rule, describeValue(value), expected)
    },
  }
}

export function oneOf(...values: string[]): FixedShape {
  return limited(string, alternatives(values.map((value) => quote(value))), (value: string) => values.includes(value))
}

export function listOf(item: Shape, most = Number.POSITIVE_INFINITY): FixedShape {
  return {
    expected: 'an array',
    hasType: Array.isArray,
    inspect(list: unknown[], place) {
      if (list.length > most) {
        reportMismatch(place, FIELD.value, `a list of ${plural(list.length, 'item')}`, `at most ${most} items`)
      }
      for (const [index, value] of list.entries()) visit(item, value, inside(place, index))
    },
  }
}

export const strings: FixedShape = { ...listOf(string), expected: 'an array of strings' }

export function mapOf(item: Shape): FixedShape {
  return {
    ...anyObject,
    inspect(map: JsonObject, place) {
      for (const [key, value] of Object.entries(map)) visit(item, value, inside(place, key))
    },
  }
}

function looseSpelling(key: string): string {
  return key.toLowerCase().replace(/(?<=.)[-_]/g, '')
}

/** The object's unknown keys, by the known field that each resembles: `mime_type` for `mimeType`. */
function misspellings(value: JsonObject, known: ReadonlyMap<string, string>): Map<string, string> {
  const found = new Map<string, string>()
  for (const key of Object.keys(value)) {
    const meant = known.get(key) ?? known.get(looseSpelling(key))
    if (meant && !Object.hasOwn(value, meant)) found.set(meant, key)
  }
  return found
}

/** Reports an absent field once, and says what it has to hold. */
export function reportMissing(place: Place, shape: FixedShape, written?: string): void {
  const key = quote(place.path.at(-1))
  const parts = shape.hasType === isObject ? problemsOf(shape, {}, place).map(({ path }) => quote(path[0])) : []
  const content = parts.length > 0 ? ` with ${parts.join(', ')}` : ''
  const fix = written ? `Rename ${quote(written)} to ${key}.` : `Add ${key}, as ${shape.expected}${content}.`
  reportMismatch(place, FIELD.missing, 'missing', shape.expected, fix)
}

/** An object with these required and optional fields. MCP allows any others beside them. */
export function object(required: Fields, optional: Fields = {}): FixedShape {
  const fields = Object.keys({ ...required, ...optional })
  const spellings = new Map(fields.flatMap((key) => [key, looseSpelling(key)].map((spelling) => [spelling, key])))
  return {
    ...anyObject,
    inspect(value: JsonObject, place) {
      const misspelt = misspellings(value, spellings)
      for (const key of fields) {
        const needed = resolve(required[key], place.revision)
        const shape = needed ?? resolve(optional[key], place.revision)
        const written = misspelt.get(key)
        if (Object.hasOwn(value, key)) visit(shape, value[key], inside(place, key), !needed)
        else if (needed) reportMissing(inside(place, key), needed, written)
        else if (shape && written) {
          report(inside(place, written), FIELD.spelling, `is not read, since MCP spells it ${quote(key)}.`, {
            fix: `Rename it to ${quote(key)}.`,
          })
        }
      }
    },
  }
}

/** An object with the fields of several shapes. Where two of them fault one field, the first speaks. */
export function allOf(...parts: (Shape | undefined)[]): FixedShape {
  return {
    ...anyObject,
    inspect(value, place) {
      const reported = new Set<string>()
      for (const problem of parts.flatMap((part) => problemsOf(part, value, place, place.path))) {
        const pointer = toPointer(shortened(problem.path))
        if (!reported.has(pointer)) place.problems.push(problem)
        reported.add(pointer)
      }
    },
  }
}

/** A union whose branches differ in JSON type. */
export function either(...branches: Shape[]): Shape {
  return (revision) => {
    const shapes = branches.flatMap((branch) => resolve(branch, revision) ?? [])
    return {
      expected: alternatives(shapes.map(({ expected }) => expected)),
      hasType: (value) => shapes.some((shape) => shape.hasType(value)),
      inspect: (value, place) => shapes.find((shape) => shape.hasType(value))?.inspect?.(value, place),
    }
  }
}

/** A union of objects, whose branch is picked by looking at the value. */
export function chosen(choose: (value: JsonObject, place: Place) => Shape | undefined): FixedShape {
  return { ...anyObject, inspect: (value: JsonObject, place) => visit(choose(value, place), value, place) }
}

/** A union of objects, whose branch is named by one field. */
export function tagged(tag: string, branches: Fields): FixedShape {
  return chosen((value, { revision }) => {
    const names = Object.keys(branches).filter((name) => resolve(branches[name], revision))
    const name = names.find((candidate) => candidate === value[tag])
    return name ? branches[name] : object({ [tag]: oneOf(...names) })
  })
}

export function fits(shape: Shape, value: unknown, place: Place): boolean {
  return !problemsOf(shape, value, place, place.path).some(isError)
}

/** A union of objects with no tag: the branch that shares most keys with the value, unless another fits as it is. */
export function bestFit(...branches: ObjectFields[]): FixedShape {
  const candidates = branches.map(([required, optional]) => ({
    shape: object(required, optional),
    keys: Object.keys({ ...required, ...optional }),
  }))
  return chosen((value, place) => {
    const shared = (keys: string[]): number => keys.filter((key) => Object.hasOwn(value, key)).length
    const ranked = candidates.toSorted((a, b) => shared(b.keys) - shared(a.keys)).map(({ shape }) => shape)
    return ranked.find((shape) => fits(shape, value, place)) ?? ranked[0]
  })
}

/** For what the specification asks in words, but its schema lets pass: errors become warnings. */
export function advisory(shape: Shape): FixedShape {
  return {
    ...anything,
    inspect(value, place) {
      for (const problem of problemsOf(shape, value, place, place.path)) {
        place.problems.push(isError(problem) ? { ...problem, severity: 'warning' } : problem)
      }
    },
  }
}

/** The first shape, and then, if the value had no fault, the second. */
export function also(first: FixedShape, second: Shape): FixedShape {
  return {
    ...first,
    inspect(value, place) {
      const known = place.problems.length
      first.inspect?.(value, place)
      if (place.problems.length === known) visit(second, value, place)
    },
  }
}
