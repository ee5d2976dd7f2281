const OPENING = /\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|["“”„]/g
const STRAIGHT_END = /\\.|["\r\n]/g
const ANY_END = /\\.|["“”„\r\n]/g
/** Two curly quotes have joined a key and its value into one string. */
const JOINED_PAIR = /^[^“”„]*[“”][ \t]*:[ \t]*[“”„]/
const AFTER_STRING = /[ \t]*(?:[:,\]}\r\n]|\/[/*]|$)/y

/** The offset of the first quote that `ends` finds, if what follows it can follow a string. */
function closingQuote(text: string, opening: number, ends: RegExp): number | undefined {
  ends.lastIndex = opening + 1
  let end = ends.exec(text)
  while (end?.[0].length === 2) end = ends.exec(text)
  if (!end || '\r\n'.includes(end[0])) return undefined
  AFTER_STRING.lastIndex = end.index + 1
  return AFTER_STRING.test(text) ? end.index : undefined
}

/**
 * The offsets of the curly quotes that stand where JSON needs straight ones. Those inside a sound string or a comment
 * are text. The search stops at the first string whose end is not certain.
 */
export function curlyDelimiters(text: string): number[] {
  const offsets: number[] = []
  if (!/[“”„]/.test(text)) return offsets
  OPENING.lastIndex = 0
  for (let match = OPENING.exec(text); match; match = OPENING.exec(text)) {
    const { 0: token, index } = match
    if (token.startsWith('/')) continue
    const sound = token === '"' ? closingQuote(text, index, STRAIGHT_END) : undefined
    const isSound = sound !== undefined && !JOINED_PAIR.test(text.slice(index, sound))
    const end = isSound ? sound : closingQuote(text, index, ANY_END)
    if (end === undefined) break
    offsets.push(...[index, end].filter((offset) => text[offset] !== '"'))
    OPENING.lastIndex = end + 1
  }
  return offsets
}
