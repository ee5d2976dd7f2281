import type * as z from 'zod'
import { objectOf } from '../base/json/value.ts'
import { likelyMeant } from '../base/spelling.ts'
import { quote } from '../base/text.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { parseInput } from '../model/parse-input.ts'
import { type Problem, problemAt } from '../model/rule.ts'

const MAX_NAMES = 100

/** The given names that are near misses of the schema's, each with the one that was meant. */
function nearMisses({ shape }: z.ZodObject, input: unknown): [given: string, meant: string][] {
  const given = Object.entries(objectOf(input)).slice(0, MAX_NAMES)
  return given.flatMap(([name, value]) => {
    const meant = value === undefined || Object.hasOwn(shape, name) ? undefined : likelyMeant(name, Object.keys(shape))
    return meant ? [[name, meant]] : []
  })
}

/** A warning for each misspelt option. Other unknown ones are ignored, since a caller may pass on a larger object. */
export function misspeltOptions(schema: z.ZodObject, input: unknown): Problem[] {
  return nearMisses(schema, input).map(([name, meant]) => {
    const message = `There is no option ${quote(name)}, so it does nothing. The nearest is "${meant}".`
    return problemAt(ARGUMENT_RULES.unknownOption, name, message)
  })
}

/** Parses options that are then passed to a public function. Misspelt names stay, without their values, for it to warn of. */
export function parseToPassOn<Schema extends z.ZodObject>(schema: Schema, input: unknown): z.output<Schema> {
  const misspelt = nearMisses(schema, input).map(([name]) => [name, null])
  return { ...Object.fromEntries(misspelt), ...parseInput(schema, input) }
}
