import type { Path } from '../../../lib/base/json/path.ts'
import { dig, type JsonObject } from '../../../lib/base/json/value.ts'

export const REMOVED = Symbol('removed')

export const REPLACEMENTS = [REMOVED, null, true, 7, -1, 0.5, '', 'other', [], [1], ['a'], {}, { other: 1 }]

/** The path of every value below the root. */
export function pathsIn(value: unknown, path: Path = []): Path[] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, child]) => {
    const childPath = [...path, Array.isArray(value) ? Number(key) : key]
    return [childPath, ...pathsIn(child, childPath)]
  })
}

export function mutated(original: unknown, path: Path, replacement: unknown) {
  const copy = structuredClone(original)
  const parent = dig(copy, ...path.slice(0, -1)) as JsonObject
  const key = path.at(-1) as string
  if (replacement !== REMOVED) parent[key] = replacement
  else if (Array.isArray(parent)) parent.splice(Number(key), 1)
  else delete parent[key]
  return copy
}
