import { quote } from '../../../base/text.ts'
import { isGoComplex, isGoNumber } from '../go-numbers.ts'
import type { TemplateFault } from './syntax.ts'

const SPACE = /[ \t\r\n]*/y
export const CLOSE = /(?:[ \t\r\n]-)?\}\}/y
const NAME = /[\p{L}\p{Nd}_]*/uy
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y
const NUMBER =
  /[-+]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][-+]?[\d_]*)?|0[oObB][\d_]*|[\d_]*(?:\.[\d_]*)?(?:[eE][-+]?[\d_]*)?)i?/y
const ESCAPE = /\\(?:([abfnrtv\\'"])|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([0-3][0-7]{2}))?/g
const LETTER_ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }

/** Thrown to leave an action that cannot be read. It is no Error, since a stack trace for each would cost too much. */
export class Unreadable {
  readonly fault: TemplateFault

  constructor(fault: TemplateFault) {
    this.fault = fault
  }
}

export function fail(offset: number, cause: string, fix?: string): never {
  throw new Unreadable({ offset, cause, fix })
}

function decodeEscapes(body: string, mark: string, offset: number): string {
  return body.replace(ESCAPE, (_, letter?: string, x?: string, u?: string, long?: string, octal?: string, at = 0) => {
    if (letter && (letter === mark || !`'"`.includes(letter))) return LETTER_ESCAPES[letter] ?? letter
    const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(x ?? u ?? long ?? '', 16)
    if (code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)) return String.fromCodePoint(code)
    return fail(offset + at, 'a backslash starts no escape that Go knows', 'Double the backslash, or use `backquotes`.')
  })
}

/** Reads the words and literals inside an action, as Go's template lexer splits them. */
export class Scanner {
  readonly source: string
  at = 0
  /** Where the action being read starts. */
  actionStart = 0

  constructor(source: string) {
    this.source = source
  }

  get char(): string {
    return this.source.charAt(this.at)
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at
    return pattern.test(this.source)
  }

  /** Moves past what a sticky pattern matches here, and returns it. */
  take(pattern: RegExp): string {
    const start = this.at
    if (this.sees(pattern)) this.at = pattern.lastIndex
    return this.source.slice(start, this.at)
  }

  atClose(): boolean {
    return this.sees(CLOSE)
  }

  /** The last blank before `-}}` belongs to that mark, and is left. */
  skipSpace(): boolean {
    const start = this.at
    if (this.take(SPACE) && this.source.startsWith('-}}', this.at)) this.at--
    return this.at > start
  }

  unexpected(fix?: string): never {
    if (this.at >= this.source.length) fail(this.actionStart, 'a "{{" is never closed', 'Close it with "}}".')
    if (this.atClose()) fail(this.at, 'the action ends too early', fix)
    const char = String.fromCodePoint(this.source.codePointAt(this.at) as number)
    return fail(this.at, `${quote(char)} is not allowed here`, fix ?? hintFor(char, this.source[this.at + 1]))
  }

  /** Reads a word of letters, digits and underscores, which may be empty. */
  takeName(): string {
    const name = this.take(NAME)
    if (this.sees(AFTER_NAME)) return name
    const isHyphenated = this.sees(/-[\p{L}\d]/uy)
    return this.unexpected(
      isHyphenated ? 'Read a name that has a hyphen with gjson: {{gjson "args.user-id"}}.' : undefined,
    )
  }

  takeNumber(): void {
    const start = this.at
    const real = this.take(NUMBER)
    const imaginary = this.sees(/[-+]/y) ? this.take(NUMBER) : undefined
    const isWhole = !this.take(NAME)
    if (isWhole && (imaginary === undefined ? isGoNumber(real) : isGoComplex(real, imaginary))) return
    if (/\d/.test(real)) fail(start, 'this is not a number that Go can read', 'If it is text, put it in double quotes.')
    this.at = start
    this.unexpected()
  }

  takeString(): string {
    const start = this.at
    const mark = this.char
    const raw = mark === '`'
    for (this.at++; this.char !== mark; this.at++) {
      if (!raw && this.char === '\\') this.at++
      if (this.char === '' || (!raw && this.char === '\n')) {
        fail(start, `a string has no closing ${mark}${raw ? '' : ' on its line'}`, 'Close the string.')
      }
    }
    const body = this.source.slice(start + 1, this.at++)
    return raw ? body.replaceAll('\r', '') : decodeEscapes(body, mark, start + 1)
  }

  takeCharacter(): void {
    const start = this.at
    if (/^.$/su.test(this.takeString())) return
    fail(start, 'single quotes must hold exactly one character', 'Put text in double quotes.')
  }
}

function hintFor(char: string, next: string | undefined): string | undefined {
  if (char === '}') return 'Close the action with "}}".'
  if (char === '{') return 'Close the action before the next one starts. Put a space between a literal "{" and "{{".'
  if (char === '-' && next === '}') return 'Put a space before "-}}".'
  if (char === '/' && next === '*') return 'Write a comment as {{/* text */}}, with no space inside the braces.'
  if (char === '\\') return 'Remove the backslash: quotes inside an action are not escaped.'
  if ('#[@'.includes(char)) return 'Use gjson for such a path, as in {{gjson "items.#"}} or {{gjson "items.0"}}.'
  if ('=!<>&+-*/%'.includes(char))
    return 'Templates have no operators. Use a function, as in {{if eq .a 1}} or {{add .a 1}}.'
  return undefined
}
