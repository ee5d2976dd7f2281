import { createScanner, type JSONScanner } from 'jsonc-parser'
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

/** Calls back with each token's first character and offset. The scanner is slow on white space, so that is skipped here. */
function scanTokens(text: string, onToken: (first: string, offset: number, scanner: JSONScanner) => void): void {
  const scanner = createScanner(text)
  const token = /[^ \t\r\n]/g
  while (token.test(text)) {
    const offset = token.lastIndex - 1
    scanner.setPosition(offset)
    scanner.scan()
    token.lastIndex = scanner.getPosition()
    onToken(text[offset] as string, offset, scanner)
  }
}

/** Plain JSON of the same length, with spaces in place of the allowed comments and trailing commas. */
function blankExtensions(text: string, { comments, trailingCommas }: JsonOptions): string {
  const blanks: { offset: number; length: number }[] = []
  let previous = ''
  let commaAfterValue: number | undefined
  scanTokens(text, (first, offset, scanner) => {
    const length = scanner.getTokenLength()
    if (first === '/' && length > 1) {
      if (comments && !scanner.getTokenError()) blanks.push({ offset, length })
      return
    }
    if (commaAfterValue !== undefined && ']}'.includes(first)) blanks.push({ offset: commaAfterValue, length: 1 })
    commaAfterValue = trailingCommas && first === ',' && !'[{,:'.includes(previous) ? offset : undefined
    previous = first
  })
  const json = blanks
    .sort((a, b) => a.offset - b.offset)
    .reduce((done, { offset, length }) => done + text.slice(done.length, offset) + ' '.repeat(length), '')
  return json + text.slice(json.length)
}

/** The places of all values of valid JSON. Of two equal keys the last counts, as in `JSON.parse`. */
function placesIn(json: string, onDuplicate?: (path: Path, offset: number) => void): Place {
  const top: Place = { key: 0, value: 0 }
  const open = [top]
  const path: (string | number)[] = []
  let key: { name: string; offset: number } | undefined
  scanTokens(json, (first, offset, scanner) => {
    const parent = open.at(-1) as Place
    if (first === ',' || first === ':') return
    if (first === '}' || first === ']') {
      open.pop()
      path.pop()
    } else if (!key && parent !== top && json[parent.value] === '{') {
      key = { name: scanner.getTokenValue(), offset }
      if (parent.children?.has(key.name)) onDuplicate?.([...path.slice(1), key.name], offset)
    } else {
      parent.children ??= new Map()
      const name = key?.name ?? parent.children.size
      const place = { key: key?.offset ?? offset, value: offset }
      parent.children.set(String(name), place)
      key = undefined
      if (first !== '{' && first !== '[') return
      open.push(place)
      path.push(name)
    }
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
