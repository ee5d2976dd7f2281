import { diffArrays } from 'diff'

/** A text cut at its numbers. `words` has the parts around them, and so one item more. */
export interface SplitText {
  words: string[]
  numbers: string[]
}

/** The numbers of a text past this many count as words, which bounds what is stored for it. */
const MAX_NUMBERS = 200
/** Two wordings that differ in more words than this are taken to share no number. */
const MAX_WORD_EDITS = 200

const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\\b\\.?'
const WEEKDAY = '(?:Mon(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Fri(?:day)?|Sat(?:urday)?|Sun(?:day)?)'
const DAY = '\\d{1,2}(?:st|nd|rd|th)?'
const ZONE = '(?:Z\\b| ?(?:UTC|GMT|[ECMP][SD]T|CES?T|BST)\\b)?(?: ?[+-]\\d{2}:?\\d{2}\\b)?'
const TIME = `\\d{1,2}:\\d{2}(?::\\d{2}(?:[.,]\\d{1,9})?)?(?:\\s?(?:[AP]M|[ap]m)\\b)?${ZONE}`
const DATES = [
  '\\d{4}[-/]\\d{1,2}[-/]\\d{1,2}',
  '\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{4}',
  '\\d{1,2}/\\d{1,2}/\\d{2}',
  `${DAY}[ -]${MONTH}(?:,?[ -]\\d{4})?`,
  `${MONTH} {1,2}${DAY}(?:,? \\d{4})?`,
]
const MOMENT = `\\b(?:${WEEKDAY},? )?(?:(?:${DATES.join('|')})(?!\\d)(?:(?:T|,? (?:at )?)${TIME}(?: \\d{4}\\b)?)?|${TIME})`
const UUID = '\\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\\b'
const HEX = '\\b(?=[a-f]{0,63}\\d)(?=\\d{0,63}[a-f])[0-9a-f]{7,64}\\b'
const GROUPED = "\\d{1,3}(?:,\\d{2}){0,6}(?:[,'’_ \\u00a0\\u202f\\u2009]\\d{3}){1,12}(?!\\d)"
const NUMBER = `(?:(?<![\\w.])[-+−])?(?:${GROUPED}|\\d+)(?:\\.\\d+){0,12}(?:[kKMB]\\b)?`

const MOMENTS = new RegExp(MOMENT, 'g')
const VALUES = new RegExp([UUID, MOMENT, HEX, NUMBER].join('|'), 'g')

/** A date with its time is one number, and so are 1,204 and a hexadecimal id. */
export function splitNumbers(text: string): SplitText {
  const split: SplitText = { words: [], numbers: [] }
  let end = 0
  for (const { 0: number, index } of text.matchAll(VALUES)) {
    split.words.push(text.slice(end, index))
    end = index + number.length
    if (split.numbers.push(number) === MAX_NUMBERS) break
  }
  split.words.push(text.slice(end))
  return split
}

export function withoutDates(text: string): string {
  return text.replace(MOMENTS, '')
}

/** Whether a currency stands next to that number of the text. */
export function isMoney({ words }: SplitText, place: number): boolean {
  const [before = '', after = ''] = [words[place]?.slice(-5), words[place + 1]]
  return /(?:[$€£¥]|USDC?|EUR) ?$/.test(before) || /^ ?(?:[$€£¥]|(?:USD[CT]?|EURC?|GBP|ETH|SOL|cents?)\b)/.test(after)
}

/** Whether a price is within 10% of another. One that is no plain figure is near only to itself. */
export function isNear(price: string, reference: string): boolean {
  const [is, was] = [price, reference].map((text) => Number(text.replace(/[^\w.+-]/g, ''))) as [number, number]
  // The last factor absorbs rounding, so that exactly 10% is near.
  return price === reference || Math.abs(is - was) * 10 <= Math.abs(was) * (1 + 1e-12)
}

/** Pairs the places of the numbers that two wordings share. */
export function alignNumbers(before: SplitText, after: SplitText): [number, number][] {
  if (before.words.length === after.words.length && before.words.every((part, at) => part === after.words[at])) {
    return before.numbers.map((_, place) => [place, place])
  }
  // A number goes by the word before it, so that a new number is not taken for its neighbour.
  const tokensOf = ({ words }: SplitText): string[] =>
    words.flatMap((part, at) => {
      const own = part.match(/\S+/g) ?? []
      return at === words.length - 1 ? own : [...own, ` ${own.at(-1) ?? ''}`]
    })
  const parts = diffArrays(tokensOf(before), tokensOf(after), { maxEditLength: MAX_WORD_EDITS }) ?? []
  const pairs: [number, number][] = []
  let [was, is] = [0, 0]
  for (const { added, removed, value } of parts) {
    for (const token of value) {
      if (!token.startsWith(' ')) continue
      if (!added && !removed) pairs.push([was, is])
      if (!added) was++
      if (!removed) is++
    }
  }
  // Where no word in front matched, the same count of numbers is the best sign that they are the same ones.
  const isSameCount = before.numbers.length === after.numbers.length && pairs.every(([from, to]) => from === to)
  return isSameCount && parts.length > 0 ? before.numbers.map((_, place) => [place, place]) : pairs
}
