import type { Path } from '../../base/json/path.ts'
import { dig, isObject } from '../../base/json/value.ts'
import { anyOfPattern } from '../../base/text.ts'
import { SettingsSchema } from '../settings.ts'

export type SyncVariables = Readonly<Record<string, string | undefined>>

export interface Mistake {
  path: Path
  message: string
  /** Whether it is the name of the field that is wrong. */
  atKey?: boolean
}

export interface Expansion {
  value: unknown
  mistakes: Mistake[]
  /** The name of each variable that was used, by its value. */
  used: Map<string, string>
}

const REFERENCE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?/g
/** The settings that take a number or a boolean, to which the text of a variable is converted. */
const TYPED_FIELDS: unknown[] = Object.entries(SettingsSchema.shape)
  .filter(([, field]) => /^(number|boolean)$/.test(String(dig(field.safeParse('').error?.issues, 0, 'expected'))))
  .map(([name]) => name)
/** A shorter value is no secret, and would be found in every message. */
const MIN_SECRET_LENGTH = 4

/**
 * Fills in `${NAME}` in one monitor. That happens after parsing, so that no value can change the shape of the file.
 * A field that is left empty counts as absent.
 */
export function expand(monitor: unknown, environment: SyncVariables): Expansion {
  const mistakes: Mistake[] = []
  const used = new Map<string, string>()

  function fill(text: string, path: Path): string {
    return text.replace(REFERENCE, (reference, name: string | undefined) => {
      if (reference.startsWith('$$')) return reference.slice(1)
      const value = name && Object.hasOwn(environment, name) ? environment[name]?.trim() : undefined
      if (name && value) used.set(value, name)
      else if (!name) mistakes.push({ path, message: `Write a variable as \${NAME}, and a plain "\${" as "$\${".` })
      // CI systems give an empty value for a secret that does not exist.
      else
        mistakes.push({ path, message: `The environment variable ${name} is ${value === '' ? 'empty' : 'not set'}.` })
      return value ?? ''
    })
  }

  function walk(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => walk(item, [...path, index]))
    if (isObject(value)) {
      const fields = Object.entries(value).filter(([, field]) => field !== null || path.at(-1) === 'headers')
      return Object.fromEntries(fields.map(([name, field]) => [name, walk(field, [...path, name])]))
    }
    if (typeof value !== 'string') return value
    const text = fill(value, path)
    const isTyped = text !== value && path.length === 1 && TYPED_FIELDS.includes(path[0])
    return isTyped && /^(true|false|[1-9]\d*)$/.test(text) ? JSON.parse(text) : text
  }

  return { value: walk(monitor, []), mistakes, used }
}

/** Puts each variable's name back in the place of its value, in any case, since a URL's host is quoted in lower case. */
export function concealer(used: ReadonlyMap<string, string>): (text: string) => string {
  const secrets = [...used]
    .filter(([value]) => value.length >= MIN_SECRET_LENGTH)
    .sort(([a], [b]) => b.length - a.length)
  if (secrets.length === 0) return (text) => text
  const names = new Map(secrets.map(([value, name]) => [value.toLowerCase(), name]))
  const anySecret = new RegExp(anyOfPattern(secrets.map(([value]) => value)), 'gi')
  return (text) => text.replace(anySecret, (value) => `\${${names.get(value.toLowerCase())}}`)
}
