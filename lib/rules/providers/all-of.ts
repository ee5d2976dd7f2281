import { isObject, type JsonObject, stringsOf } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { append, propertiesOf } from '../schema/walk.ts'

function typesOf({ type }: JsonObject): Set<unknown> | undefined {
  if (type === undefined) return undefined
  const types = new Set(stringsOf([type].flat()))
  return types.has('number') ? types.add('integer') : types
}

function scalarValuesOf(schema: JsonObject): Set<unknown> | undefined {
  const values = 'const' in schema ? [schema.const] : schema.enum
  const areScalars = Array.isArray(values) && values.every((value) => typeof value !== 'object' || value === null)
  return areScalars ? new Set(values) : undefined
}

function shareNothing(sets: (Set<unknown> | undefined)[]): boolean {
  const [first, ...rest] = sets.filter((set) => set !== undefined)
  if (!first || rest.length === 0) return false
  return rest.reduce((shared, set) => shared.filter((item) => set.has(item)), [...first]).length === 0
}

function disagree(schemas: JsonObject[]): boolean {
  return shareNothing(schemas.map(typesOf)) || shareNothing(schemas.map(scalarValuesOf))
}

/** Why no value can pass all the branches of an `allOf`, where that shows in them or their own properties. */
export function conflictIn(branches: JsonObject[]): string | undefined {
  if (disagree(branches)) return 'has branches that share no type or value'
  const byProperty = new Map<string, JsonObject[]>()
  for (const branch of branches) {
    for (const [key, schema] of Object.entries(propertiesOf(branch)))
      if (isObject(schema)) append(byProperty, key, schema)
  }
  const conflict = [...byProperty].find(([, schemas]) => disagree(schemas))
  return conflict && `has branches that disagree on ${quote(conflict[0])}`
}
