import { createScanner } from 'jsonc-parser'
import { type JsonLimits, parseBoundedJson } from '../json/bounded.ts'
import type { Path } from '../json/path.ts'
import { markedLength, nearestNode, type Parsed, type ParsedDocument } from './document.ts'
import { endOfScalar, type Member, membersIn } from './json-places.ts'
import { explainSyntaxError } from './json-syntax.ts'

export interface JsonOptions {
  comments?: boolean
  trailingCommas?: boolean
  limits?: JsonLimits
}

export const JSONC: JsonOptions = { comments: true, trailingCommas: true }

/** The comments and trailing commas that the options allow, in order. */
function extensionsIn(text: string, { comments, trailingCommas }: JsonOptions): { offset: number; length: number }[] {
  const blanks: { offset: number; length: number }[] = []
  let previous = ''
  let commaAfterValue: number | undefined
  const scanner = createScanner(text)
  // The scanner is slow on white space, so that is skipped here.
  for (const token = /[^ \t\r\n]/g; token.test(text); token.lastIndex = scanner.getPosition()) {
    const offset = token.lastIndex - 1
    scanner.setPosition(offset)
    scanner.scan()
    const [first, length] = [text.charAt(offset), scanner.getTokenLength()]
    if (first === '/' && length > 1) {
      if (comments && !scanner.getTokenError()) blanks.push({ offset, length })
      continue
    }
    if (commaAfterValue !== undefined && ']}'.includes(first)) blanks.push({ offset: commaAfterValue, length: 1 })
    commaAfterValue = trailingCommas && first === ',' && !'[{,:'.includes(previous) ? offset : undefined
    previous = first
  }
  return blanks.sort((a, b) => a.offset - b.offset)
}

export function trailingCommasIn(text: string): number[] {
  return extensionsIn(text, { trailingCommas: true }).map(({ offset }) => offset)
}

/** Plain JSON of the same length, with spaces in place of the allowed comments and trailing commas. */
function blankExtensions(text: string, options: JsonOptions): string {
  const json = extensionsIn(text, options).reduce(
    (done, { offset, length }) => done + text.slice(done.length, offset) + ' '.repeat(length),
    '',
  )
  return json + text.slice(json.length)
}

function documentOf(json: string, value: unknown): ParsedDocument {
  let membersAt: ReturnType<typeof membersIn> | undefined
  let root: Omit<Member, 'name'> | undefined
  const visited = new Map<number, Map<string, Member>>()
  const memberOf = (offset: number, key: string): Member | undefined => {
    membersAt ??= membersIn(json)
    // Of two equal keys the last counts, as in JSON.parse.
    const members = visited.get(offset) ?? new Map(membersAt(offset).map((member) => [String(member.name), member]))
    visited.set(offset, members)
    return members.get(key)
  }
  const nearest = (path: Path): { node: Omit<Member, 'name'>; exact: boolean } => {
    root ??= { key: json.search(/\S/), value: json.search(/\S/) }
    return nearestNode(root, path, (parent, key) => memberOf(parent.value, key))
  }
  return {
    value,
    offsetOf: (path, part = 'value') => nearest(path).node[part],
    lengthOf(path, part = 'value') {
      const { node, exact } = nearest(path)
      if (!exact || node === root) return 0
      const keyEnd = node.key === node.value ? undefined : endOfScalar(json, node.key)
      const scalarEnd = '{['.includes(json.charAt(node.value)) ? undefined : endOfScalar(json, node.value)
      return markedLength({ key: node.key, keyEnd, value: node.value, scalarEnd }, part)
    },
  }
}

/** Parses JSON or JSONC. Offsets are worked out only when one is asked for. */
export function parseJson(text: string, options: JsonOptions = {}): Parsed {
  let json = text
  let reading = parseBoundedJson(json, options.limits)
  if (!reading.ok && (options.comments || options.trailingCommas)) {
    json = blankExtensions(json, options)
    reading = parseBoundedJson(json, options.limits)
  }
  if (reading.ok) return { ok: true, document: documentOf(json, reading.value) }
  if (reading.cause === 'limit')
    return { ok: false, cause: 'limit', offset: 0, message: `The text ${reading.message}.` }
  return explainSyntaxError(json)
}

interface DuplicateKey {
  path: Path
  offset: number
  length: number
}

/** Each key that repeats an earlier one of its object, in JSON or JSONC. None if the text does not parse. */
export function duplicateKeys(text: string): DuplicateKey[] {
  const json = blankExtensions(text, JSONC)
  if (!parseBoundedJson(json).ok) return []
  const membersAt = membersIn(json)
  const duplicates: DuplicateKey[] = []
  const search = (offset: number, path: Path): void => {
    const seen = new Set<string | number>()
    for (const { name, key, value } of membersAt(offset)) {
      if (seen.has(name)) duplicates.push({ path: [...path, name], offset: key, length: endOfScalar(json, key) - key })
      seen.add(name)
      if ('{['.includes(json.charAt(value))) search(value, [...path, name])
    }
  }
  search(json.search(/\S/), [])
  return duplicates
}
