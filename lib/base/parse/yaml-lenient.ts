import { CST, Lexer } from 'yaml'

/** YAML allows no longer key, and none with a line end in it. */
const MAX_KEY_LENGTH = 1024

const MARKERS: readonly string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR]

/**
 * Lexes from `start` up to the next value in quotes or brackets, and returns that value's offset. With `isAtValue`,
 * `start` is such an offset, and the value and the rest of its last line are lexed first.
 */
function* lexToNextValue(text: string, start: number, isAtValue: boolean): Generator<string, number | undefined> {
  const lexemes = new Lexer().lex(text.slice(start))
  // A new lexer announces a new document.
  if (isAtValue) lexemes.next()
  let [offset, depth, previous, isInValue] = [start, 0, '', isAtValue]
  // What opens with a quote or a bracket waits here until a ":" shows that it is a key.
  let held: { offset: number; lexemes: string[] } | undefined
  for (const lexeme of lexemes) {
    const type = (previous !== CST.SCALAR && CST.tokenType(lexeme)) || ''
    previous = lexeme
    if (/^flow-...-start$/.test(type)) depth++
    else if (/^flow-...-end$/.test(type) && depth > 0) depth--
    if (!isInValue && (depth > 0 || type.endsWith('quoted-scalar'))) held ??= { offset, lexemes: [] }
    if (depth === 0 && type === 'newline') isInValue = false
    if (!MARKERS.includes(lexeme)) offset += lexeme.length

    if (!held) yield lexeme
    else if (depth === 0 && type === 'map-value-ind') {
      yield* [...held.lexemes, lexeme]
      held = undefined
    } else if (lexeme.includes('\n') || offset - held.offset > MAX_KEY_LENGTH) return held.offset
    else held.lexemes.push(lexeme)
  }
  return held?.offset
}

/**
 * The libyaml family ignores indentation inside quotes and brackets, and the package has no option for that. So each
 * such value gets a new lexer, which takes it to stand at the top level, where any indentation will do.
 */
export function* lenientLexemes(text: string): Generator<string> {
  let next = yield* lexToNextValue(text, 0, false)
  while (next !== undefined) next = yield* lexToNextValue(text, next, true)
}
