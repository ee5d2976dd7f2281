import { type Path, toLocation } from '../../lib/base/json/path.ts'
import { dig } from '../../lib/base/json/value.ts'
import { mutated, pathsIn, REMOVED } from '../rules/message/mutate.ts'

/** Each way to spoil a document by removing one member, making it null, or giving it another type. */
export function spoilings<Value>(document: Value): { label: string; path: Path; value: Value }[] {
  return pathsIn(document).flatMap((path) => {
    const retyped = typeof dig(document, ...path) === 'string' ? 7 : 'other'
    return Object.entries({ removed: REMOVED, null: null, retyped }).map(([how, replacement]) => ({
      label: `${toLocation(path)} ${how}`,
      path,
      value: mutated(document, path, replacement) as Value,
    }))
  })
}
