import { isObject, type JsonObject } from '../../base/json/value.ts'
import type { ParsedDocument } from '../../base/parse/document.ts'
import { JSONC, parseJson } from '../../base/parse/json.ts'
import type { Problem } from '../../model/rule.ts'
import { capitalised } from './entry.ts'
import type { Format } from './formats.ts'
import { isPlainlyServer, looksLikeServer, namesServers } from './places.ts'
import { RULES } from './rules.ts'

// A README shows a part of a config, and leaves the reader to put the rest around it.

/** Whether an object holds servers by name, and nothing else. Other settings may have a command or a URL too. */
export function holdsOnlyServers(value: JsonObject): boolean {
  const members = Object.entries(value)
  return members.length > 0 && members.every(([key, member]) => !key.includes('.') && looksLikeServer(member))
}

/** Reads `"books": {...}` or `"mcpServers": {...}` as the object that it would be with braces around it. */
export function parseFragment(text: string): ParsedDocument | undefined {
  if (!/^\s*["/]/.test(text)) return undefined
  const parsed = parseJson(`{${text}\n}`, JSONC)
  if (!parsed.ok || !isObject(parsed.document.value)) return undefined
  const { value, offsetOf, lengthOf } = parsed.document
  const hasServers = Object.entries(value).some(([key, member]) => namesServers(key) || isPlainlyServer(member))
  if (!hasServers && !isPlainlyServer(value)) return undefined
  return { value, lengthOf, offsetOf: (path, part) => Math.max(0, offsetOf(path, part) - 1) }
}

export type Missing = 'braces' | 'top key' | 'name'

export function fragmentProblem(missing: Missing, format: Format): Problem {
  const { top, syntax } = format
  const outcome = `${capitalised(format)} loads nothing from it as it is.`
  const [what, around] = {
    braces: ['The outer braces are missing', '{ ... }'],
    'top key': [`These are servers without the "${top}" object around them`, `{ "${top}": { ... } }`],
    name: [
      `These are the settings of one server, without its name or the "${top}" object around them`,
      `{ "${top}": { "NAME": ... } }`,
    ],
  }[missing]
  const fix = syntax.toml
    ? `Put the line [${top}.NAME] above the settings.`
    : `Put ${around} around it, or paste it into the config that you have.`
  return { rule: RULES.fragment, path: [], message: `This is a part of a config. ${what}. ${outcome}`, fix }
}
