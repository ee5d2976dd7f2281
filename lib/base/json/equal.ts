import { isObject, type JsonObject } from './value.ts'

type SameMember = (a: unknown, b: unknown, key: string) => boolean

/** Compares two lists item by item, or two objects key by key, with `same`. Other values are compared with `===`. */
export function sameMembers(a: unknown, b: unknown, same: SameMember): boolean {
  if (typeof a !== 'object' || a === null) return a === b
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => same(item, b[at], ''))
  if (!isObject(b)) return false
  const keys = Object.keys(a)
  if (keys.length !== Object.keys(b).length) return false
  return keys.every((key) => Object.hasOwn(b, key) && same((a as JsonObject)[key], b[key], key))
}

export function sameJson(a: unknown, b: unknown): boolean {
  return sameMembers(a, b, sameJson)
}
