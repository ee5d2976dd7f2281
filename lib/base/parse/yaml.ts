import type { Path } from '../json/path.ts'
import { markedLength, type Parsed, type ParsedDocument, type ParseFailure } from './document.ts'
import { offsetsInScalar } from './yaml-offsets.ts'
import { readYamlSyntax } from './yaml-syntax.ts'
import { buildValues, type ScalarReader, type YamlEntry, type YamlFlaw } from './yaml-values.ts'

export interface YamlDocument extends ParsedDocument {
  /** The offset of one character of the string at a path, through quotes, escapes, indentation and folding. */
  offsetIn(path: Path, index: number): number
  /** The offset just past the value at a path. */
  endOf(path: Path): number
}

export interface YamlReading {
  ok: true
  document: YamlDocument
  flaws: YamlFlaw[]
  /** Where a second document starts. It is not read. */
  nextDocument?: number
}

function documentOf(text: string, root: YamlEntry): YamlDocument {
  const offsets = new Map<number, Int32Array>()

  function nearest(path: Path): { entry: YamlEntry; exact: boolean } {
    let entry = root
    for (const key of path) {
      const { children } = entry
      const child = Array.isArray(children) ? children[Number(key)] : children?.get(String(key))
      if (!child) return { entry, exact: false }
      entry = child
    }
    return { entry, exact: true }
  }

  function offsetOf(path: Path, part: 'key' | 'value' = 'value'): number {
    const { entry, exact } = nearest(path)
    const { start, end } = entry
    const atKey = part === 'key' || !exact || start === end
    return (atKey ? entry.keyOffset : undefined) ?? start
  }

  function lengthOf(path: Path, part: 'key' | 'value' = 'value'): number {
    const { entry, exact } = nearest(path)
    if (!exact || entry === root) return 0
    const { start, end, keyOffset: key = start, keyEnd, children } = entry
    if (start === end) return markedLength({ key, keyEnd, value: start }, 'key')
    // An alias's value stands at its anchor, before the key. A block scalar ends with its line break.
    const isMarked = !children && (part === 'value' || start >= key)
    const scalarEnd = isMarked ? start + text.slice(start, end).trimEnd().length : undefined
    return markedLength({ key, keyEnd, value: start, scalarEnd }, part)
  }

  function offsetIn(path: Path, index: number): number {
    const { value, style, start, end } = nearest(path).entry
    if (typeof value !== 'string') return offsetOf(path)
    if (!offsets.has(start)) offsets.set(start, offsetsInScalar(text, { value, style, start, end }))
    return offsets.get(start)?.[index] ?? start
  }

  return {
    value: root.value,
    offsetOf,
    lengthOf,
    offsetIn,
    endOf: (path) => nearest(path).entry.end,
  }
}

/**
 * Reads the first document of a text, with merge keys, and lists every flaw in it. With a `readScalar`, the syntax is
 * read as libyaml and Go's yaml.v3 read it. Without one, this is YAML 1.2.
 */
export function readYaml(text: string, readScalar?: ScalarReader): YamlReading | ParseFailure {
  const syntax = readYamlSyntax(text, readScalar !== undefined)
  if (!syntax.ok) return syntax
  const built = buildValues(syntax.root, readScalar ?? (({ value }) => ({ value })))
  if (!built.ok) return built
  const hasMore = /^(?:--- )?[ \t]*(?!---|\.\.\.)[^\s#]/m.test(text.slice(syntax.end))
  const nextDocument = hasMore ? syntax.end : undefined
  return { ok: true, document: documentOf(text, built.root), flaws: built.flaws, nextDocument }
}

/** One YAML 1.2 document, with positions. Any flaw is a failure. */
export function parseYaml(text: string): Parsed {
  const reading = readYaml(text)
  if (!reading.ok) return reading
  const [flaw] = reading.flaws
  if (flaw)
    return { ok: false, cause: 'syntax', offset: flaw.offset, path: flaw.path, message: flaw.message, fix: flaw.fix }
  if (reading.nextDocument === undefined) return { ok: true, document: reading.document }
  const message = 'The text holds more than one YAML document.'
  return { ok: false, cause: 'syntax', offset: reading.nextDocument, message, fix: 'Join them into one.' }
}
