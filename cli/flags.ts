import { readFileSync } from 'node:fs'
import { type Command, Option } from 'commander'
import { decodeText } from '../lib/base/parse/decode.ts'
import { quote } from '../lib/base/text.ts'
import type { OptionKind, OptionTable } from '../lib/engine/option-table.ts'
import { unreadable } from './input.ts'
import { UsageError } from './output.ts'

/** The parser of a flag that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

const wordsOf = (list: string): string[] => list.split(/[\s,]+/).filter(Boolean)

function headerEntry(line: string): [string, string] {
  const colon = line.indexOf(':')
  // The line is not quoted, since it is probably a secret.
  if (colon < 1) throw new UsageError("--header takes 'Name: value', and one has no name before a colon.")
  return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()]
}

/** As in curl, `@FILE` or `@-` gives a header on each line, which keeps a secret out of a process's arguments. */
function headerLines(text: string): string[] {
  if (!text.startsWith('@')) return [text]
  const path = text.slice(1)
  try {
    const { text: lines } = decodeText(readFileSync(path === '-' ? 0 : path))
    return lines.split(/\r?\n/).filter((line) => line.trim())
  } catch (error) {
    throw unreadable(path, error as NodeJS.ErrnoException)
  }
}

function ruleEntry(word: string): [string, string] {
  const [, code, level] = /^(.+)=(error|warning|warn|info|off)$/.exec(word) ?? []
  if (code && level) return [code, level]
  throw new UsageError(`--rule takes CODE=error, warn, info or off, such as tool/name-length=off, not ${quote(word)}.`)
}

/** Each parser is given a flag's text, and the value so far. The library checks the result. */
const PARSERS: Partial<Record<OptionKind, (text: string, earlier: never) => unknown>> = {
  count: Number,
  timeout: Number,
  list: collect,
  words: (text, earlier: string[] = []) => [...earlier, ...wordsOf(text)],
  headers: (text, earlier: object) => ({ ...earlier, ...Object.fromEntries(headerLines(text).map(headerEntry)) }),
  ruleSettings: (text, earlier: object) => ({ ...earlier, ...Object.fromEntries(wordsOf(text).map(ruleEntry)) }),
}

/** Adds the flags of a table's options. Each value lands under the option's name, ready for the library. */
export function withOptionFlags(command: Command, table: OptionTable): Command {
  for (const [name, { flag, takes, required = false }] of Object.entries(table)) {
    if (!flag) continue
    const option = new Option(...flag).makeOptionMandatory(required)
    option.attributeName = () => name
    if (typeof takes !== 'string') option.choices(takes)
    else if (PARSERS[takes]) option.argParser(PARSERS[takes] as (text: string) => unknown)
    command.addOption(option)
  }
  return command
}
