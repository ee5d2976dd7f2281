import type { Path } from '../../base/json/path.ts'
import { isObject, type JsonObject } from '../../base/json/value.ts'
import type { Format } from './formats.ts'

/** One server of a config. */
export interface ServerEntry {
  settings: JsonObject
  path: Path
  format: Format
  /** The ids of the file's `inputs`. */
  inputs: ReadonlySet<unknown>
}

/** A string somewhere in an entry. */
export interface Text {
  value: string
  path: Path
  /** The entry's key that it stands under. */
  setting: string
  /** Its own key, or in a list the flag before it. */
  name: string
}

export function capitalised({ label }: Format): string {
  return label.replace(/^the/, 'The')
}

/** Zed's older form nests the process as `command: { path, args, env }`. */
export function nestedCommand({ settings, format }: ServerEntry): JsonObject | undefined {
  return format.host === 'zed' && isObject(settings.command) ? settings.command : undefined
}

function collect(value: unknown, path: Path, setting: string, name: string, texts: Text[]): void {
  if (typeof value === 'string') texts.push({ value, path, setting, name })
  else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      const before: unknown = value[index - 1]
      const flag = typeof before === 'string' && /^-[\w-]+$/.test(before) ? before : ''
      collect(item, [...path, index], setting, flag, texts)
    }
  } else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) collect(item, [...path, key], setting, key, texts)
  }
}

export function textsOf(entry: ServerEntry): Text[] {
  const texts: Text[] = []
  const nested = nestedCommand(entry)
  for (const [key, value] of Object.entries(entry.settings)) {
    if (value !== nested) collect(value, [...entry.path, key], key, key, texts)
  }
  for (const [key, value] of Object.entries(nested ?? {})) {
    collect(value, [...entry.path, 'command', key], key === 'path' ? 'command' : key, key, texts)
  }
  return texts
}
