import { fullFormats } from 'ajv-formats/dist/formats.js'
import { RE2JS } from 're2js'
import type { FitBudget, FitCheck, MoreKeywords, SchemaFit } from '../../base/json/schema-fit.ts'
import { dig, isObject, type JsonObject, objectOf, stringsOf } from '../../base/json/value.ts'

// The keywords that `schemaFit` leaves out. The formats are those of the official client. A server's patterns run in
// RE2, whose time is linear, and every match is paid for from the budget first.

const MAX_PATTERN_LENGTH = 2000
const MAX_PROGRAM_SIZE = 20_000

function affords(budget: FitBudget, cost: number): boolean {
  if (cost > budget.left) return false
  budget.left -= cost
  return true
}

function compile(pattern: string, budget: FitBudget): RE2JS | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH || budget.left <= 0) return undefined
  budget.left -= 10 * pattern.length
  try {
    const program = RE2JS.compile(RE2JS.translateRegExp(pattern))
    budget.left -= program.programSize()
    return program.programSize() > MAX_PROGRAM_SIZE ? undefined : program
  } catch {
    return undefined
  }
}

function fitsFormat(value: unknown, name: string, budget: FitBudget): SchemaFit {
  const format = dig(fullFormats, name)
  const check = dig(format, 'validate') ?? format
  if (typeof value !== (dig(format, 'type') ?? 'string')) return true
  if (!(check instanceof RegExp) && typeof check !== 'function') return true
  // Some of these expressions take quadratic time.
  if (typeof value === 'string' && !affords(budget, value.length ** 2 / 2000)) return undefined
  return check instanceof RegExp ? check.test(value as string) : Boolean(check(value))
}

export function moreKeywords(budget: FitBudget): MoreKeywords {
  const programs = new Map<string, RE2JS | undefined>()

  function matches(text: string, pattern: string): SchemaFit {
    if (!programs.has(pattern)) programs.set(pattern, compile(pattern, budget))
    const program = programs.get(pattern)
    if (!program || !affords(budget, 1 + (text.length * program.programSize()) / 200)) return undefined
    // RE2 knows fewer spaces than JavaScript does.
    if (/\\s/i.test(pattern) && /[^\S \t\n\f\r]/.test(text)) return undefined
    return program.test(text)
  }

  function* fitsOfKeys(value: JsonObject, schema: JsonObject, visit: FitCheck): Iterable<SchemaFit> {
    const patterns = Object.entries(objectOf(schema.patternProperties))
    for (const key of Object.keys(value)) {
      if (budget.left <= 0) return yield undefined
      yield visit(key, schema.propertyNames)
      const dependent = dig(schema, 'dependentSchemas', key) ?? dig(schema, 'dependencies', key)
      yield Array.isArray(dependent)
        ? stringsOf(dependent).every((name) => Object.hasOwn(value, name))
        : visit(value, dependent)
      if (!schema.patternProperties) continue
      budget.left -= patterns.length
      const hits = patterns.map(([pattern]) => matches(key, pattern))
      for (const [index, hit] of hits.entries())
        yield hit ? visit(value[key], patterns[index]?.[1]) : hit === false || undefined
      if (hits.every((hit) => hit === false) && dig(schema, 'properties', key) === undefined)
        yield visit(value[key], schema.additionalProperties)
    }
  }

  function fitsContains(
    list: unknown[],
    { contains, minContains, maxContains }: JsonObject,
    visit: FitCheck,
  ): SchemaFit {
    const fits = list.map((item) => visit(item, contains))
    if (fits.includes(undefined)) return undefined
    const count = fits.filter(Boolean).length
    return count >= Number(minContains ?? 1) && count <= Number(maxContains ?? count)
  }

  return function* (value, schema, visit) {
    const { pattern, format } = schema
    if (typeof format === 'string') yield fitsFormat(value, format, budget)
    if (typeof pattern === 'string' && typeof value === 'string') yield matches(value, pattern)
    if (isObject(value)) yield* fitsOfKeys(value, schema, visit)
    if (Array.isArray(value) && 'contains' in schema) yield fitsContains(value, schema, visit)
    if ('unevaluatedProperties' in schema || 'unevaluatedItems' in schema) yield undefined
  }
}
