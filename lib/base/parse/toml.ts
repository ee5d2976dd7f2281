import { type AST, ParseError, parseTOML } from 'toml-eslint-parser'
import type { Path } from '../json/path.ts'
import { LIMITS } from '../limits.ts'
import { thousands } from '../text.ts'
import {
  type Extent,
  markedLength,
  nearestNode,
  type Parsed,
  type ParsedDocument,
  type ParseFailure,
} from './document.ts'

/** A value with its offsets. Tables and arrays have children. */
interface TomlNode extends Extent {
  scalar?: unknown
  isArray?: boolean
  children: Map<string, TomlNode>
}

const TOO_DEEP = `The text is nested deeper than the limit of ${LIMITS.nesting} levels.`
const TOO_MANY = `The text holds more than the limit of ${thousands(LIMITS.jsonValues)} values.`

/** The offset of the last character of the comment or string that starts at `start`. */
function endOfOpaque(text: string, start: number): number {
  const opener = text[start] as string
  const fenced = opener !== '#' && text.startsWith(opener.repeat(3), start)
  const closer = opener === '#' ? '\n' : opener.repeat(fenced ? 3 : 1)
  let at = start + (fenced ? 3 : 1)
  while (at < text.length && !text.startsWith(closer, at)) at += opener === '"' && text[at] === '\\' ? 2 : 1
  // A multi-line string may end in quotes of its own.
  while (fenced && text[at + 3] === opener) at++
  return at + closer.length - 1
}

/** Measures before parsing, since the parser keeps several objects for each token. */
function excessOf(text: string): string | undefined {
  let depth = 0
  let values = 0
  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string
    if ('=,.[{#'.includes(char)) values++
    if (char === '[' || char === '{') depth++
    else if (char === ']' || char === '}') depth--
    else if (char === '#' || char === '"' || char === "'") at = endOfOpaque(text, at)
    if (depth > LIMITS.nesting) return TOO_DEEP
    if (values > LIMITS.jsonValues) return TOO_MANY
  }
  return undefined
}

function descend(from: TomlNode, path: Path, offset: number): TomlNode {
  return path.reduce((parent, key) => {
    const child = parent.children.get(String(key)) ?? { key: offset, value: offset, children: new Map() }
    parent.children.set(String(key), child)
    parent.isArray = typeof key === 'number'
    return child
  }, from)
}

function addPair(table: TomlNode, { key, value }: AST.TOMLKeyValue): void {
  const names = key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value))
  const place = descend(table, names, key.range[0])
  place.keyEnd = key.range[1]
  fill(place, value)
}

function fill(place: TomlNode, node: AST.TOMLContentNode): void {
  place.value = node.range[0]
  if (node.type === 'TOMLValue') {
    place.scalar = 'datetime' in node ? node.datetime : node.value
    place.scalarEnd = node.range[1]
  } else if (node.type === 'TOMLInlineTable') for (const pair of node.body) addPair(place, pair)
  else {
    place.isArray = true
    for (const [index, item] of node.elements.entries()) fill(descend(place, [index], item.range[0]), item)
  }
}

function placesIn(program: AST.TOMLProgram): TomlNode {
  const root: TomlNode = { key: 0, value: 0, children: new Map() }
  for (const node of program.body[0].body) {
    if (node.type === 'TOMLKeyValue') addPair(root, node)
    else {
      const table = descend(root, node.resolvedKey, node.range[0])
      for (const pair of node.body) addPair(table, pair)
    }
  }
  return root
}

class TooDeep extends Error {}

function valueOfNode({ scalar, isArray, children }: TomlNode, depth: number): unknown {
  if (scalar !== undefined) return scalar
  // Dotted keys nest without brackets, so only here is the depth known.
  if (depth > LIMITS.nesting) throw new TooDeep()
  const entries = Array.from(children, ([key, child]) => [key, valueOfNode(child, depth + 1)] as const)
  return isArray ? entries.map(([, item]) => item) : Object.fromEntries(entries)
}

function documentOf(root: TomlNode): ParsedDocument {
  const nearest = (path: Path): { node: TomlNode; exact: boolean } =>
    nearestNode(root, path, ({ children }, key) => children.get(key))
  return {
    value: valueOfNode(root, 1),
    offsetOf: (path, part = 'value') => nearest(path).node[part],
    lengthOf(path, part = 'value') {
      const { node, exact } = nearest(path)
      return exact ? markedLength(node, part) : 0
    },
  }
}

function failureOf(error: unknown): ParseFailure {
  if (error instanceof TooDeep) return { ok: false, cause: 'limit', offset: 0, message: TOO_DEEP }
  if (error instanceof RangeError) {
    return { ok: false, cause: 'limit', offset: 0, message: 'A string or key is too long for the TOML parser.' }
  }
  if (!(error instanceof ParseError)) throw error
  const failure = { ok: false, offset: error.index, message: `The text is not valid TOML: ${error.message}.` } as const
  if (!error.message.includes('escape sequence')) return { ...failure, cause: 'syntax' }
  return { ...failure, cause: 'escape', fix: "Put a Windows path in single quotes, as in 'C:\\tools'." }
}

/** Parses TOML 1.1, which includes 1.0. Dates become strings. */
export function parseToml(text: string): Parsed {
  const excess = excessOf(text)
  if (excess) return { ok: false, cause: 'limit', offset: 0, message: excess }
  try {
    return { ok: true, document: documentOf(placesIn(parseTOML(text, { tomlVersion: '1.1' }))) }
  } catch (error) {
    return failureOf(error)
  }
}
