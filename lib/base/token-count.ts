import { estimateTokenCount } from 'tokenx'

// A tokenizer such as o200k_base first cuts text into words, numbers and runs of punctuation, and most of those are then
// one token. ASCII is counted that way here, in one pass: tokenx takes ten times as long, which is more than a whole
// comparison. tokenx counts the other scripts.

const [SPACE, WORD, NUMBER, PUNCTUATION, WIDE] = [0, 1, 2, 3, 4]

/** By type of run. The lengths for words and punctuation were fitted to real tool lists. */
const CHARACTERS_PER_TOKEN = [Number.POSITIVE_INFINITY, 11, 3, 4]

/** From here on come symbols and the scripts without spaces, which are no part of a Latin word beside them. */
const FIRST_WIDE = 0x2000

/** tokenx finds emoji by a Unicode property, which differs between runtimes. These ranges do not. */
const EMOJI = { languageConfigs: [{ pattern: /^[\u2190-\u2bff\u{1f000}-\u{1ffff}]/u, averageCharsPerToken: 0.9 }] }

/** The type of each ASCII character. A table is quick even before the loop below is compiled, as in a short command. */
const ASCII_TYPES = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code)
  if (/[a-z]/i.test(char)) return WORD
  if (/\d/.test(char)) return NUMBER
  return char === ' ' ? SPACE : PUNCTUATION
})

/** About how many tokens a model reads for one line of JSON. */
export function countTokens(text: string): number {
  let count = 0
  let start = 0
  let type = SPACE
  let isAscii = true
  let wasCapital = false
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 32
    const next = code < 128 ? (ASCII_TYPES[code] as number) : code < FIRST_WIDE ? WORD : WIDE
    const isCapital = code <= 90 && code >= 65
    // A capital after a small letter begins a word, as in `inputSchema`.
    if (next !== type || (isCapital && !wasCapital)) {
      count += isAscii
        ? Math.ceil((at - start) / (CHARACTERS_PER_TOKEN[type] as number))
        : estimateTokenCount(text.slice(start, at), EMOJI)
      start = at
      type = next
      isAscii = true
    }
    if (code >= 128) isAscii = false
    wasCapital = isCapital
  }
  return count
}
