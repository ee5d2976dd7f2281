import { type Path, resolveLocalRef } from '../../base/json/path.ts'
import { type FitBudget, type FitCheck, itemSchemas, propertySchema, schemaFit } from '../../base/json/schema-fit.ts'
import { describeType, dig, isObject, type JsonObject, listOf, stringsOf } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import type { Era } from '../../model/evidence.ts'
import { pathLabel } from '../message/wording.ts'
import { moreKeywords } from './keywords.ts'
import { RESULT, type ResultFault } from './rules.ts'

/** Stands in a path for a key that the schema does not name, since such a key is the tool's data. */
const OWN_KEY = '*'
const MAX_STEPS = 64
const MAX_WORK_PER_RESULT = 300_000

interface Place {
  value: unknown
  schema: unknown
  path: Path
}

/** The places whose schemas all apply within or to this value. */
function* placesIn({ value, schema, path }: Place, root: JsonObject, fit: FitCheck): Iterable<Place> {
  if (!isObject(schema)) return
  if (typeof schema.$ref === 'string') yield { value, schema: resolveLocalRef(root, schema.$ref), path }
  for (const part of listOf(schema.allOf)) yield { value, schema: part, path }
  const branches = listOf(schema.anyOf ?? schema.oneOf)
  const ofType = branches.filter((branch) => fit(value, { type: dig(branch, 'type') }))
  if (ofType.length === 1) yield { value, schema: ofType[0], path }
  if (Array.isArray(value)) {
    const { tuple, rest } = itemSchemas(schema)
    for (const [index, item] of value.entries())
      yield { value: item, schema: tuple[index] ?? rest, path: [...path, index] }
  } else if (isObject(value)) {
    for (const [key, child] of Object.entries(value)) {
      const isNamed = dig(schema, 'properties', key) !== undefined
      yield { value: child, schema: propertySchema(schema, key), path: [...path, isNamed ? key : OWN_KEY] }
    }
  }
}

function innermostMisfit(start: Place, root: JsonObject, fit: FitCheck): Place {
  let place = start
  for (let step = 0; step < MAX_STEPS; step++) {
    const outer = place
    for (const inner of placesIn(outer, root, fit)) {
      if (fit(inner.value, inner.schema) !== false) continue
      place = inner
      break
    }
    if (place === outer) break
  }
  return place
}

function describeMisfit({ value, schema, path }: Place, fit: FitCheck): string {
  const found = `${pathLabel(path)} is ${describeType(value)}`
  if (!isObject(schema)) {
    if (path.at(-1) !== OWN_KEY) return `${found}, where outputSchema allows nothing`
    return `${pathLabel(path.slice(0, -1))} has a property that outputSchema does not allow`
  }
  const keyword = Object.keys(schema).find((key) => fit(value, { [key]: schema[key] }) === false)
  if (keyword === 'type') return `${found}, but outputSchema asks for the type ${quote(schema.type)}`
  if (keyword === 'format') return `${found} that is not in the format ${quote(schema.format)} of outputSchema`
  const lacking = keyword === 'required' && stringsOf(schema.required).find((key) => dig(value, key) === undefined)
  if (lacking) return `${pathLabel([...path, lacking])} is missing, but outputSchema requires it`
  return `${found} that fails ${keyword ? `${quote(keyword)} in ` : ''}outputSchema`
}

/** Runs `work` with a checker that may spend a share of the run's budget. */
function withFit<Outcome>(root: JsonObject, run: FitBudget, work: (fit: FitCheck) => Outcome): Outcome {
  const share = Math.min(run.left, MAX_WORK_PER_RESULT)
  const budget = { left: share }
  const fit = schemaFit(root, budget, moreKeywords(budget))
  const outcome = work((value, schema) => fit(value, schema ?? true))
  run.left -= share - budget.left
  return outcome
}

/** Holds a tool's result against its `outputSchema`, as the official client does. */
export function* outputFaults(result: JsonObject, schema: JsonObject, era: Era, run: FitBudget): Iterable<ResultFault> {
  const { structuredContent: value } = result
  const failed = result.isError === true
  // Only SDK 1 checks the structuredContent of a failure.
  if (failed && (era === 'modern' || !value)) return
  if (value === undefined) {
    const message =
      '`structuredContent` is missing although the tool has an outputSchema, so the official client fails the call.'
    return yield { rule: RESULT.noStructuredContent, message }
  }
  if (era === 'legacy' && !isObject(value)) return
  const fits = withFit(schema, run, (fit) => fit(value, schema))
  if (fits === undefined && !failed) {
    const message =
      '`structuredContent` was checked only in part: outputSchema has a keyword or a pattern that we do not run, or the result is too large.'
    yield { rule: RESULT.partlyChecked, message }
  }
  if (fits !== false) return
  const what = withFit(schema, run, (fit) =>
    describeMisfit(innermostMisfit({ value, schema, path: ['structuredContent'] }, schema, fit), fit),
  )
  if (!failed) return yield { rule: RESULT.outputSchema, message: `${what}, so the official client fails the call.` }
  const message = `${what}, so SDK 1 clients show that in place of the tool's own error.`
  yield {
    rule: RESULT.outputSchema,
    severity: 'warning',
    message,
    fix: 'Leave structuredContent out of a result with isError.',
  }
}
