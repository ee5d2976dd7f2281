import { applyEdits, type TextEdit } from '../../base/edits.ts'
import { type Path, toPointer } from '../../base/json/path.ts'
import { dig, objectOf } from '../../base/json/value.ts'
import type { ParsedDocument } from '../../base/parse/document.ts'
import { syntaxEdits } from '../../base/parse/json-repairs.ts'
import { parseToml } from '../../base/parse/toml.ts'
import { stringSpanAt } from '../../base/secret-spans.ts'
import { anyOfPattern } from '../../base/text.ts'
import type { Repair } from '../../model/repair.ts'
import type { Problem } from '../../model/rule.ts'
import type { FileCheck } from './file-check.ts'

// Repairs become the smallest edits that make them, so comments and layout stay, and no edit repeats a private value.

export interface Editable {
  text: string
  document: ParsedDocument
  isToml?: boolean
}

type Edits = TextEdit[] | undefined

const MAX_INDENT = 200

function insertion(offset: number, text: string): TextEdit {
  return { offset, length: 0, text }
}

/** The line break and indent before a key that starts its line. */
function breakBefore(text: string, offset: number): string | undefined {
  return /(?:\r\n?|\n)[ \t]*$/.exec(text.slice(Math.max(0, offset - MAX_INDENT), offset))?.[0]
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset
  return pattern.exec(text)
}

const TOML_PAIR = /(["']?)([\w-]+)\1[ \t]*=/dy
const TOML_HEADER = /\[[^\]\r\n]*\.()([\w-]+)\]/dy

function rename({ text, document, isToml }: Editable, path: Path, key: string): Edits {
  const offset = document.offsetOf(path, 'key')
  if (!isToml) return [{ ...stringSpanAt(text, offset), text: key }]
  // A table with tables inside is named in several headers.
  if (Object.values(objectOf(dig(document.value, ...path))).some((value) => typeof value === 'object')) return undefined
  const match = matchAt(TOML_PAIR, text, offset) ?? matchAt(TOML_HEADER, text, offset)
  const [start = 0, end = 0] = match?.indices?.[2] ?? []
  return match?.[2] === path.at(-1) ? [{ offset: start, length: end - start, text: key }] : undefined
}

function renameTables({ text, document }: Editable, path: Path, key: string): Edits {
  const name = path.join('.')
  const headers = text.matchAll(new RegExp(`^([ \\t]*\\[ *)${anyOfPattern([name])}(?=[.\\]])`, 'gm'))
  const edits = Array.from(headers, ({ 1: start = '', index }) => ({
    offset: index + start.length,
    length: name.length,
    text: key,
  }))
  // Dotted keys can add to a table too, and a multi-line string can hold what looks like a header.
  const after = parseToml(applyEdits(text, edits))
  const moved = after.ok && JSON.stringify(dig(after.document.value, key))
  return moved === JSON.stringify(dig(document.value, ...path)) ? edits : undefined
}

function set({ text, document, isToml }: Editable, path: Path, value: string): Edits {
  if (isToml) return undefined
  const present = dig(document.value, ...path)
  if (typeof present === 'string') return [{ ...stringSpanAt(text, document.offsetOf(path)), text: value }]
  const parent = path.slice(0, -1)
  const [first] = Object.keys(objectOf(dig(document.value, ...parent)))
  if (present !== undefined || first === undefined) return undefined
  const offset = document.offsetOf([...parent, first], 'key')
  const space = /\s/.test(text.charAt(document.offsetOf([...parent, first]) - 1)) ? ' ' : ''
  return [insertion(offset, `"${path.at(-1)}":${space}"${value}",${breakBefore(text, offset) ?? space}`)]
}

interface WrittenWords {
  quote: string
  /** The offsets of the opening and the closing quote. */
  start: number
  end: number
  /** An edit for each run of spaces that parts two words, which makes two strings of them. */
  gaps: TextEdit[]
}

const ESCAPED_SPACE = /\\u(?:0020|00a0|1680|200[\da]|202f|205f|3000)/i

function wordsAt({ text, document }: Editable, path: Path, firstWords: number): WrittenWords | undefined {
  const start = document.offsetOf(path)
  const { offset, length } = stringSpanAt(text, start)
  const written = text.slice(offset, offset + length)
  if (offset !== start + 1 || ESCAPED_SPACE.test(written)) return undefined
  const quote = text.charAt(start)
  const gaps = Array.from(written.matchAll(/\p{Zs}+/gu), ({ 0: spaces, index }) => ({
    offset: offset + index,
    length: spaces.length,
    text: `${quote}, ${quote}`,
  }))
  return { quote, start, end: offset + length, gaps: gaps.slice(firstWords - 1) }
}

function split(file: Editable, path: Path, firstWords: number): Edits {
  const words = wordsAt(file, path, firstWords)
  if (!words || typeof path.at(-1) === 'number') return words?.gaps
  return [insertion(words.start, '['), ...words.gaps, insertion(words.end + 1, ']')]
}

function moveArguments(file: Editable, path: Path, firstWords: number): Edits {
  const { text, document, isToml } = file
  const words = wordsAt(file, path, firstWords)
  const [gap, ...gaps] = words?.gaps ?? []
  if (!words || !gap) return undefined
  const { quote, end } = words
  const argsPath = [...path.slice(0, -1), 'args']
  const args = dig(document.value, ...argsPath)
  if (Array.isArray(args)) {
    const moved = text.slice(gap.offset + gap.length, end).split(/\p{Zs}+/u)
    const at = args.length > 0 ? document.offsetOf([...argsPath, 0]) : document.offsetOf(argsPath) + 1
    const comma = `,${breakBefore(text, at) ?? ' '}`
    const items = moved.map((word) => quote + word + quote).join(comma)
    return [
      { offset: gap.offset, length: end - gap.offset, text: '' },
      insertion(at, args.length > 0 ? items + comma : items),
    ]
  }
  const key = document.offsetOf(path, 'key')
  if (args !== undefined || (isToml && !matchAt(TOML_PAIR, text, key))) return undefined
  const lineBreak = breakBefore(text, key)
  const next = isToml ? `${lineBreak ?? ', '}args = ` : `,${lineBreak ?? ' '}"args": `
  return [{ ...gap, text: `${quote}${next}[${quote}` }, ...gaps, insertion(end + 1, ']')]
}

function editsOf(file: Editable, repair: Repair, path: Path): Edits {
  switch (repair.kind) {
    case 'rename':
      return rename(file, path, repair.key)
    case 'rename-tables':
      return renameTables(file, path, repair.key)
    case 'set':
      return set(file, path, repair.value)
    case 'split':
      return split(file, path, repair.firstWords)
    case 'move-arguments':
      return moveArguments(file, path, repair.firstWords)
  }
}

/** The path of the key that a repair brings into being. */
function newKeyOf({ repair, path }: Problem): Path | undefined {
  if (repair?.kind === 'rename') return [...(repair.path ?? path).slice(0, -1), repair.key]
  return repair?.kind === 'rename-tables' ? [repair.key] : undefined
}

/** Gives each problem the edits of its repair. A key is not renamed to one that is there, or that another would become. */
export function withEdits(problems: Problem[], file: Editable): Problem[] {
  const claims = new Map<string, number>()
  for (const problem of problems) {
    const key = newKeyOf(problem)
    if (key) claims.set(toPointer(key), (claims.get(toPointer(key)) ?? 0) + 1)
  }
  return problems.map((problem) => {
    const { repair, path } = problem
    if (!repair) return problem
    const key = newKeyOf(problem)
    if (key && (claims.get(toPointer(key)) !== 1 || dig(file.document.value, ...key) !== undefined)) return problem
    // A rename may bring the key that would be added.
    if (repair.kind === 'set' && claims.has(toPointer(repair.path ?? path))) return problem
    const edits = editsOf(file, repair, repair.path ?? path)
    return edits?.length ? { ...problem, edits } : problem
  })
}

/** The check of a JSON file that people write by hand, with the edits of its repairs and of its syntax error. */
export function fixable(check: FileCheck): FileCheck {
  return (input) => {
    const { text, json, parsed } = input
    const checked = check(input)
    // A capture from curl is not written by hand.
    if (json !== text) return checked
    if (parsed.ok) return { ...checked, problems: withEdits(checked.problems, { text, document: parsed.document }) }
    return {
      ...checked,
      problems: checked.problems.map((problem) => ({ ...problem, edits: syntaxEdits(text, parsed) })),
    }
  }
}
