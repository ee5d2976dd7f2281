import type { ParseFailure } from '../../base/parse/document.ts'
import { parseJson } from '../../base/parse/json.ts'
import { syntaxEdits } from '../../base/parse/json-repairs.ts'
import { TRAILING_BACKSLASH } from '../../base/parse/json-syntax.ts'
import type { Problem } from '../../model/rule.ts'
import { capitalised } from './entry.ts'
import type { Format } from './formats.ts'
import { commentProblem } from './other-hosts.ts'
import { type ConfigReading, isTomlText } from './reading.ts'
import { RULES } from './rules.ts'

type Cause = Pick<ParseFailure, 'message' | 'fix'>

function causeInToml(text: string, offset: number): Cause | undefined {
  const start = text.slice(0, offset).search(/(?<![^\r\n])[^\r\n]*$/)
  const [line = ''] = text.slice(start, offset + 1000).split(/[\r\n]/, 1)
  if (/^\s*(?:\{|\/\/|"[^"]*"\s*:)/.test(line) && /"\s*:/.test(text)) {
    const fix = 'Write each server as a table: [mcp_servers.NAME], then lines such as command = "npx".'
    return { message: 'This is JSON, but Codex reads TOML.', fix }
  }
  const atFault = text.slice(Math.max(start, offset - 1), offset + 1)
  if (/[“”‘’„]/.test(atFault) || /^[^"]*(?:"[^"]*"[^"]*)*"[^"]*[“”][^"]*$/.test(line.slice(0, 1000))) {
    return { message: 'This line has a typographic quote, as word processors write.', fix: 'Use straight quotes.' }
  }
  return /[^\\]\\"[ \t]*[,\]]?[ \t]*$/.test(line) ? TRAILING_BACKSLASH : undefined
}

function causeInJson(text: string, { label, top }: Format): Cause | undefined {
  if (!isTomlText(text)) return undefined
  return {
    message: `This is TOML, as Codex reads, but ${label} reads JSON.`,
    fix: `Write it as { "${top}": { ... } }.`,
  }
}

function syntaxProblem(text: string, failure: ParseFailure, format: Format): Problem {
  const { offset, path = [], cause } = failure
  const at = { rule: RULES.syntax, path, offset }
  if (cause === 'limit') return { ...at, message: failure.message, fix: failure.fix }
  const { message, fix } = (format.syntax.toml ? causeInToml(text, offset) : causeInJson(text, format)) ?? failure
  const outcome = `${capitalised(format)} cannot read the file, and loads none of its servers.`
  return { ...at, message: `${message} ${outcome}`, fix, edits: syntaxEdits(text, failure) }
}

/** Why the host cannot parse the file. A comment does not hide a trailing comma after it. */
export function* checkSyntax(text: string, { format, parsed, lenient, isJsonc }: ConfigReading): Iterable<Problem> {
  if (!parsed.ok) yield syntaxProblem(text, parsed, format)
  if (!lenient.ok || format.syntax.toml) return
  if (!parsed.ok && parsed.cause === 'comment') {
    const rest = parseJson(text, { comments: true })
    if (!rest.ok) yield syntaxProblem(text, rest, format)
  } else if (!format.host && !isJsonc) {
    const plain = parseJson(text, { trailingCommas: true })
    if (!plain.ok) yield commentProblem(plain)
  }
}
