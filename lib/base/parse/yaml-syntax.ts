import { type CST, type ErrorCode, Lexer, type ParsedNode, Parser } from 'yaml'
import { LIMITS, MIB } from '../limits.ts'
import { thousands } from '../text.ts'
import type { ParseFailure } from './document.ts'
import { listContinuedBy, NodeComposer, type OpenList } from './yaml-compose.ts'
import { lenientLexemes } from './yaml-lenient.ts'

/** A syntax tree takes far more room than its text, so its tokens are counted to keep it within a Worker's memory. */
export const YAML_LIMITS = {
  characters: LIMITS.inputBytes,
  /** Keys, values, indicators, indentations and line ends, weighted by the memory that they take. */
  tokens: 300_000,
  /** With every alias written out. */
  values: 300_000,
} as const

export interface YamlSyntax {
  ok: true
  root: ParsedNode | null
  /** Where the first document ends. */
  end: number
}

export function pastLimit(offset: number, excess: string): ParseFailure {
  return { ok: false, cause: 'limit', offset, message: `The YAML ${excess}.` }
}

export const TOO_DEEP: string = `is nested deeper than the limit of ${LIMITS.nesting} levels`

/** The package builds a quoted string piece by piece, at up to 32 bytes a letter until something joins them. */
const QUOTED_CHARACTERS_PER_TOKEN = 8

/** The share of their memory that tokens still take as nodes. */
const COMPOSED_SHARE = 0.4
const BATCH_TOKENS = 2000

function weightOf(lexeme: string): number {
  // These bring a collection or an item into being. The lexer's own markers, below the space, stand for no text.
  if (lexeme === '[' || lexeme === '{' || lexeme === ',' || lexeme === '-') return 3
  if (lexeme.length < 2) return lexeme < ' ' && lexeme !== '\n' ? 0 : 1
  let weight = 1
  for (let at = lexeme.indexOf('\n', 2); at !== -1; at = lexeme.indexOf('\n', at + 1)) weight++
  return weight
}

function excessOf(tokens: number, depth: number): string | undefined {
  // Besides collections, the parser's stack holds the document and one scalar.
  if (depth > LIMITS.nesting + 2) return TOO_DEEP
  return tokens > YAML_LIMITS.tokens
    ? `passes the limit of ${thousands(YAML_LIMITS.tokens)} tokens in memory`
    : undefined
}

/** Counts the tokens in memory, and has long lists composed early. */
class TokenMeter {
  /** Quoted letters are counted apart, since composing frees all that they take. */
  private waiting = { tokens: 0, letters: 0 }
  private composed = 0
  /** The waiting counts at the start of each list. */
  private readonly marks = new WeakMap<CST.Token, typeof this.waiting>()

  get total(): number {
    return this.waiting.tokens + this.waiting.letters / QUOTED_CHARACTERS_PER_TOKEN + this.composed * COMPOSED_SHARE
  }

  add(lexeme: string): void {
    this.waiting.tokens += weightOf(lexeme)
    if (lexeme[0] === '"' || lexeme[0] === "'") this.waiting.letters += lexeme.length
  }

  atNewItem(list: OpenList, composer: NodeComposer): void {
    const mark = this.marks.get(list) ?? { ...this.waiting }
    this.marks.set(list, mark)
    const [tokens, letters] = [this.waiting.tokens - mark.tokens, this.waiting.letters - mark.letters]
    if (tokens + letters / QUOTED_CHARACTERS_PER_TOKEN < BATCH_TOKENS) return
    composer.drain(list)
    this.composed += tokens
    this.waiting = { ...mark }
  }
}

/** Reads up to the end of the first document. Limits apply token by token, before anything large is built. */
function firstDocument(text: string, lexemes: Iterable<string>, composer: NodeComposer): YamlSyntax | ParseFailure {
  const parser = new Parser()
  const meter = new TokenMeter()
  const tokens: CST.Token[] = []
  for (const lexeme of lexemes) {
    const { offset } = parser
    meter.add(lexeme)
    const excess = excessOf(meter.total, parser.stack.length)
    if (excess) return pastLimit(offset, excess)
    let isDone = false
    for (const token of parser.next(composer.screen(lexeme, offset))) {
      tokens.push(token)
      isDone ||= token.type === 'document' || token.type === 'error'
    }
    if (isDone) return { ok: true, root: composer.finish(tokens, offset), end: offset }
    const list = listContinuedBy(lexeme, parser.stack)
    if (list) meter.atNewItem(list, composer)
  }
  return { ok: true, root: composer.finish(tokens.concat([...parser.end()]), text.length), end: text.length }
}

/** Our wording for the faults that the package words obscurely, or with a quote from the text. */
const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts no known escape',
  BLOCK_AS_IMPLICIT_KEY: 'a value holds ": " without quotes, or the line below it is indented too far',
  MULTILINE_IMPLICIT_KEY: 'a key lacks its ": ", or a line is indented wrongly',
  TAG_RESOLVE_FAILED: 'a value that starts with "!" is read as a tag, and this is none',
}

function fixFor(text: string, offset: number): string | undefined {
  if (text.trimStart().startsWith('```')) return 'Remove the Markdown fence around the YAML.'
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset + 2)
  if (/[:-] +\{\{/.test(line)) return 'Put the whole value in quotes, since it starts with "{{".'
  return /(?:^|[:-])\u00a0/m.test(text) ? 'Replace the no-break spaces (U+00A0) with plain ones.' : undefined
}

function syntaxFailure(text: string, offset: number, code: ErrorCode, wording: string): ParseFailure {
  const cause = CAUSES[code] ?? wording.replace(/(?<! ): .*/s, '').replace(/^./, (first) => first.toLowerCase())
  const fix = fixFor(text, offset)
  return { ok: false, cause: 'syntax', offset, message: `The text is not valid YAML: ${cause}.`, ...(fix && { fix }) }
}

function compose(text: string, lexemes: Iterable<string>, likeLibyaml: boolean): YamlSyntax | ParseFailure {
  const composer = new NodeComposer(likeLibyaml)
  const syntax = firstDocument(text, lexemes, composer)
  const { fault } = composer
  return fault ? syntaxFailure(text, Math.min(fault.offset, text.length), fault.code, fault.wording) : syntax
}

/** A lone CR ends a line too, and the package misreads it. One `replace` would hold all its matches in memory. */
function withoutLoneReturns(text: string): string {
  if (!/\r(?!\n)/.test(text)) return text
  return text.replace(/.{1,65536}\n?/gs, (piece) => piece.split(/\r(?!\n)/).join('\n'))
}

/**
 * The syntax tree of the first document. With `likeLibyaml`, scalars stay text, and the indentation that libyaml
 * forgives is forgiven.
 */
export function readYamlSyntax(source: string, likeLibyaml: boolean): YamlSyntax | ParseFailure {
  if (source.length > YAML_LIMITS.characters) {
    return pastLimit(0, `is larger than the limit of ${YAML_LIMITS.characters / MIB} MiB`)
  }
  const text = withoutLoneReturns(source)
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the lexer takes some of these for its own markers
  const control = text.search(/[\0-\x08\x0b\x0c\x0e-\x1f]/)
  if (control !== -1) return syntaxFailure(text, control, 'UNEXPECTED_TOKEN', 'it holds a control character')
  const strict = compose(text, new Lexer().lex(text), likeLibyaml)
  if (strict.ok || strict.cause === 'limit' || !likeLibyaml) return strict
  // The strict reading's failure is kept, since it places an unclosed quote or bracket on the right line.
  const lenient = compose(text, lenientLexemes(text), true)
  return lenient.ok || lenient.cause === 'limit' ? lenient : strict
}
