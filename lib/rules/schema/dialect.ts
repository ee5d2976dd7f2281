import type { JsonObject } from '../../base/json/value.ts'

/** Oldest first. */
export const DIALECTS = ['draft-04', 'draft-06', 'draft-07', '2019-09', '2020-12'] as const
export type Dialect = (typeof DIALECTS)[number]

const DIALECT_URI = /^https?:\/\/json-schema\.org\/(?:(draft-0[467])|draft\/(2019-09|2020-12))\/schema#?$/

export function dialectOfUri(uri: string): Dialect | undefined {
  const match = DIALECT_URI.exec(uri)
  return (match?.[1] ?? match?.[2]) as Dialect | undefined
}

/** The dialect that `$schema` names, or undefined when there is no label. */
export function declaredDialect({ $schema }: JsonObject): Dialect | 'unknown' | undefined {
  return typeof $schema === 'string' ? (dialectOfUri($schema) ?? 'unknown') : undefined
}
