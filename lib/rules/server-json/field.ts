import type { Path } from '../../base/json/path.ts'
import { dig, listOf } from '../../base/json/value.ts'
import type { Hit, Problem, Rule } from '../../model/rule.ts'

/** A place in the manifest, and what stands there, if anything. */
export interface Field {
  value: unknown
  path: Path
}

/** Placeholders that a release job fills: `$VERSION`, `${VERSION}`, `{{ version }}`, `<version>`, `__VERSION__`, `%VERSION%`. */
export const RELEASE_PLACEHOLDER =
  /\$?\{\{[^{}]{1,80}\}\}|\$\{[^{}]{1,80}\}|\$\(\w{1,80}\)|\$[A-Za-z_]\w*|<<?[\w-]{1,80}>>?|__[A-Z][A-Z_\d]{0,80}__|[%@][A-Z_]{3,80}[%@]/g

export function hasPlaceholder(text: string): boolean {
  return text.search(RELEASE_PLACEHOLDER) !== -1
}

/** The spelling of a key in the first schema. */
export function snakeCase(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)
}

/** The field under its present name or else its old one, so that an old file's values are checked too. */
export function fieldOf(parent: Field, key: string): Field {
  const written = [key, snakeCase(key)].find((name) => dig(parent.value, name) !== undefined) ?? key
  return { value: dig(parent.value, written), path: [...parent.path, written] }
}

export function itemsOf({ value, path }: Field): Field[] {
  return listOf(value).map((item, index) => ({ value: item, path: [...path, index] }))
}

export function textOf({ value }: Field): string | undefined {
  return typeof value === 'string' ? value : undefined
}

export function problemAtField(
  { path }: { path: Path },
  rule: Rule,
  message: string,
  more: Partial<Hit> = {},
): Problem {
  return { rule, path, message, ...more }
}
