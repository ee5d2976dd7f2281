import { LIMITS } from '../../../base/limits.ts'
import { CLOSE, fail, Scanner, Unreadable } from './scanner.ts'
import {
  type Action,
  type Command,
  type Operand,
  type Piece,
  type Pipeline,
  TEMPLATE_KEYWORDS,
  type TemplateKeyword,
} from './syntax.ts'

const BLANKS = ' \t\r\n'
const WORD_START = /[\p{L}\p{Nd}_]/uy
const NUMBER_START = /[-+\d]|\.\d/y
const FIELD_START = /\.[\p{L}\p{Nd}_]/uy
const STRING_START = /["`]/y
const LITERALS: readonly Operand['kind'][] = ['nil', 'constant', 'string']

function isKeyword(word: string): word is TemplateKeyword {
  return TEMPLATE_KEYWORDS.includes(word as TemplateKeyword)
}

function readTerm(scanner: Scanner, depth: number): Operand {
  const offset = scanner.at
  const fields: string[] = []
  if (scanner.sees(STRING_START)) return { kind: 'string', value: scanner.takeString(), offset, fields }
  if (scanner.char === "'") scanner.takeCharacter()
  else if (scanner.sees(NUMBER_START)) scanner.takeNumber()
  if (scanner.at > offset) return { kind: 'constant', offset, fields }
  if (scanner.take(/\$/y)) return { kind: 'variable', name: `$${scanner.takeName()}`, offset, fields }
  if (scanner.take(/\./y)) {
    const name = scanner.takeName()
    return { kind: 'dot', offset, fields: name ? [name] : fields }
  }
  if (scanner.take(/\(/y)) {
    if (depth === LIMITS.nesting) throw new Unreadable({ offset, cause: 'parentheses', pastLimit: true })
    const pipeline = readPipeline(scanner, depth + 1)
    if (!scanner.take(/\)/y)) fail(offset, 'a "(" is never closed', 'Close it with ")".')
    return { kind: 'group', pipeline, offset, fields }
  }
  if (!scanner.sees(WORD_START)) scanner.unexpected()
  const name = scanner.takeName()
  if (isKeyword(name)) fail(offset, `"${name}" can only be the first word of an action`)
  if (name === 'nil') return { kind: 'nil', offset, fields }
  return name === 'true' || name === 'false'
    ? { kind: 'constant', offset, fields }
    : { kind: 'function', name, offset, fields }
}

/** A literal or a bare dot: it can neither have fields nor take a piped value. */
function isInert({ kind, fields }: Operand): boolean {
  return LITERALS.includes(kind) || (kind === 'dot' && fields.length === 0)
}

function readOperand(scanner: Scanner, depth: number): Operand {
  const operand = readTerm(scanner, depth)
  while (!isInert(operand) && scanner.sees(FIELD_START)) {
    if (scanner.sees(NUMBER_START)) {
      fail(scanner.at, 'a field name cannot start with a digit', 'Use gjson for an index: {{gjson "items.0.name"}}.')
    }
    scanner.at++
    operand.fields.push(scanner.takeName())
  }
  if (scanner.sees(/\.[#[@]/y)) {
    scanner.at++
    scanner.unexpected()
  }
  return operand
}

function atPipelineEnd(scanner: Scanner): boolean {
  return scanner.char === ')' || scanner.atClose()
}

function readCommand(scanner: Scanner, depth: number): Command {
  const command: Command = [readOperand(scanner, depth)]
  for (;;) {
    const spaced = scanner.skipSpace()
    if (atPipelineEnd(scanner) || scanner.take(/\|/y)) return command
    if (!spaced) scanner.unexpected()
    command.push(readOperand(scanner, depth))
  }
}

/** Reads `$x :=`, `$x =` or `$i, $x :=`, if the pipeline starts so. */
function readTargets(scanner: Scanner, pipeline: Pipeline, most: number): void {
  while (scanner.char === '$') {
    const offset = scanner.at++
    const name = `$${scanner.takeName()}`
    scanner.skipSpace()
    const mark = scanner.take(/:=|[=,]/y)
    if (!mark) {
      scanner.at = offset
      return
    }
    pipeline.targets.push({ name, offset })
    pipeline.assigns = mark === '='
    scanner.skipSpace()
    if (mark !== ',') return
    if (pipeline.targets.length === most) fail(offset, 'only range sets two variables, and nothing sets more')
    if (!scanner.sees(/\$/y)) fail(scanner.at, 'a second variable must follow the comma')
  }
}

function readPipeline(scanner: Scanner, depth = 0, mostTargets = 1): Pipeline {
  const pipeline: Pipeline = { targets: [], assigns: false, commands: [] }
  scanner.skipSpace()
  readTargets(scanner, pipeline, mostTargets)
  while (!atPipelineEnd(scanner)) {
    const command = readCommand(scanner, depth)
    if (pipeline.commands.length > 0 && isInert(command[0])) {
      fail(command[0].offset, 'only a function can follow "|"', 'For a fallback value, write | default VALUE.')
    }
    pipeline.commands.push(command)
    scanner.skipSpace()
  }
  if (pipeline.commands.length === 0) fail(scanner.at, 'a value is missing')
  return pipeline
}

function takeKeyword(scanner: Scanner, among: readonly string[]): string | undefined {
  scanner.skipSpace()
  const start = scanner.at
  const word = scanner.take(/[a-z]+(?![\p{L}\p{Nd}_])/uy)
  if (among.includes(word)) return word
  scanner.at = start
  return undefined
}

/** Fills the action in as it goes, so that one that fails half way still opens or closes its block. */
function readAction(scanner: Scanner, action: Action): void {
  const first = takeKeyword(scanner, TEMPLATE_KEYWORDS)
  const second = first === 'else' ? takeKeyword(scanner, ['if', 'with']) : undefined
  const kind = (second ? `else ${second}` : (first ?? 'value')) as Action['kind']
  action.kind = kind
  // Like any word, a keyword must be followed by something that can end one.
  if (first && kind !== 'else') scanner.takeName()
  scanner.skipSpace()
  if (kind === 'define' || kind === 'template' || kind === 'block') {
    if (!scanner.sees(STRING_START)) fail(scanner.at, `${kind} needs a name in double quotes`)
    action.name = scanner.takeString()
    scanner.skipSpace()
  }
  if (['else', 'end', 'break', 'continue', 'define'].includes(kind)) {
    if (!scanner.atClose()) scanner.unexpected(`Close the action here: ${kind} takes no value.`)
  } else if (kind !== 'template' || !scanner.atClose()) {
    action.pipeline = readPipeline(scanner, 0, kind === 'range' ? 2 : 1)
    if (!scanner.atClose()) fail(scanner.at, 'a ")" has no "("')
  }
}

function skipComment(scanner: Scanner): void {
  const end = scanner.source.indexOf('*/', scanner.at)
  scanner.at = end === -1 ? scanner.source.length : end + 2
  if (end === -1) fail(scanner.actionStart, 'a comment is never closed', 'Close it with "*/}}".')
  if (!scanner.atClose()) fail(scanner.at, '"}}" must follow the "*/" of a comment directly')
}

/** Reads from `{{` to `}}`. After a fault it moves on to the next pair of braces, so later faults are found too. */
function readBraces(scanner: Scanner): Action | undefined {
  const action: Action = { kind: 'value', offset: scanner.at }
  scanner.actionStart = scanner.at
  scanner.take(/\{\{(?:-[ \t\r\n])?/y)
  const isComment = scanner.take(/\/\*/y)
  try {
    if (isComment) skipComment(scanner)
    else readAction(scanner, action)
  } catch (thrown) {
    if (!(thrown instanceof Unreadable)) throw thrown
    action.fault = thrown.fault
    const braces = /\}\}|(?<!\{)(?=\{\{)/g
    scanner.at = scanner.sees(braces) ? braces.lastIndex : scanner.source.length
    return action
  }
  if (scanner.take(CLOSE) !== '}}') scanner.take(/[ \t\r\n]*/y)
  return isComment ? undefined : action
}

/** The text and actions of a template in Go 1.24's text/template grammar, one at a time. */
export function* piecesOf(source: string): Generator<Piece> {
  const scanner = new Scanner(source)
  while (scanner.at < source.length) {
    const offset = scanner.at
    const open = source.indexOf('{{', offset)
    scanner.at = open === -1 ? source.length : open
    let end = scanner.at
    if (scanner.sees(/\{\{-[ \t\r\n]/y)) while (end > offset && BLANKS.includes(source.charAt(end - 1))) end--
    if (end > offset) yield { kind: 'text', offset, text: source.slice(offset, end) }
    const action = open === -1 ? undefined : readBraces(scanner)
    if (action) yield action
  }
}
