import { createScanner, visit } from 'jsonc-parser'
import { type JsonLimits, parseBoundedJson } from '../json/bounded.ts'
import type { Path } from '../json/path.ts'
import type { Parsed, ParsedDocument } from './document.ts'
import { explainSyntaxError } from './json-syntax.ts'

export interface JsonOptions {
  comments?: boolean
  trailingCommas?: boolean
  limits?: JsonLimits
}

interface Place {
  key: number
  value: number
  children?: Map<string, Place>
}

/** A space in place of a byte order mark, so that offsets stay true. */
function blankBom(text: string): string {
  return text.startsWith('\uFEFF') ? ` ${text.slice(1)}` : text
}

/** Plain JSON of the same length, with spaces in place of the allowed comments and trailing commas. */
function blankExtensions(text: string, { comments, trailingCommas }: JsonOptions): string {
  const scanner = createScanner(text)
  const pieces: string[] = []
  let copied = 0
  let previous = ''
  /** The index in `pieces` kept for a comma that follows a value, until the next token shows whether it is the last. */
  let openComma: number | undefined
  const replaceToken = (replacement: string): void => {
    pieces.push(text.slice(copied, scanner.getTokenOffset()), replacement)
    copied = scanner.getTokenOffset() + replacement.length
  }
  while (scanner.getPosition() < text.length) {
    scanner.scan()
    const start = scanner.getTokenOffset()
    const first = text[start] as string
    if (first <= ' ') continue
    if (first === '/' && scanner.getTokenLength() > 1) {
      if (comments && !scanner.getTokenError()) replaceToken(' '.repeat(scanner.getTokenLength()))
      continue
    }
    if (openComma !== undefined && (first === ']' || first === '}')) pieces[openComma] = ' '
    openComma = undefined
    if (trailingCommas && first === ',' && !'[{,:'.includes(previous)) {
      replaceToken(',')
      openComma = pieces.length - 1
    }
    previous = first
  }
  return pieces.join('') + text.slice(copied)
}

/** The places of all values of valid JSON. Of two equal keys the last counts, as in `JSON.parse`. */
function placesIn(json: string, onDuplicate?: (path: Path, offset: number) => void): Place {
  const top: Place = { key: 0, value: 0 }
  const open = [top]
  let key: { name: string; offset: number } | undefined
  const add = (offset: number): Place => {
    const parent = open.at(-1) as Place
    const place = { key: key?.offset ?? offset, value: offset }
    parent.children ??= new Map()
    parent.children.set(key?.name ?? String(parent.children.size), place)
    key = undefined
    return place
  }
  const begin = (offset: number): void => void open.push(add(offset))
  const end = (): void => void open.pop()
  visit(json, {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onLiteralValue: (_value, offset) => void add(offset),
    onObjectProperty(name, offset, _length, _line, _column, pathOfObject) {
      if (onDuplicate && open.at(-1)?.children?.has(name)) onDuplicate([...pathOfObject(), name], offset)
      key = { name, offset }
    },
  })
  return top.children?.get('0') ?? top
}

function documentOf(json: string, value: unknown): ParsedDocument {
  let root: Place | undefined
  return {
    value,
    offsetOf(path, part = 'value') {
      root ??= placesIn(json)
      let place = root
      for (const key of path) {
        const child = place.children?.get(String(key))
        if (!child) break
        place = child
      }
      return place[part]
    },
  }
}

/**
 * Parses JSON or JSONC. Offsets count from the start of `text`, a byte order mark included, and are worked out only
 * when one is asked for.
 */
export function parseJson(text: string, options: JsonOptions = {}): Parsed {
  let json = blankBom(text)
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

/** Each key that repeats an earlier one of its object, in JSON or JSONC. None if the text does not parse. */
export function duplicateKeys(text: string): { path: Path; offset: number }[] {
  const json = blankExtensions(blankBom(text), { comments: true, trailingCommas: true })
  const duplicates: { path: Path; offset: number }[] = []
  if (parseBoundedJson(json).ok) placesIn(json, (path, offset) => duplicates.push({ path, offset }))
  return duplicates
}
