const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu

/** Spells out control, bidirectional and zero-width characters, so that text cannot hide or steer a terminal. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, (char) => {
    if (char === '\n') return '\\n'
    if (char === '\t') return '\\t'
    return `<U+${(char.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0')}>`
  })
}

/** As `visible`, and without the two other characters that XML cannot carry even escaped. */
export function fitForXml(text: string): string {
  return visible(text).replace(/[\uFFFE\uFFFF]/g, '\uFFFD')
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`
}

/** Someone else's value, as short JSON for a message. */
export function quote(value: unknown, length = 80): string {
  if (typeof value === 'string') return visible(JSON.stringify(clip(value, length)))
  return visible(clip(JSON.stringify(value) ?? 'nothing', length))
}

/** 10000 gives "10,000". `toLocaleString` would do, but its first call costs more than linting a large file. */
export function thousands(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',')
}

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${thousands(count)} ${count === 1 ? noun : many}`
}

/** "a, b, c and 2 more". */
export function listSome(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ')
  return items.length > most ? `${shown} and ${items.length - most} more` : shown
}

/** The source of a regular expression that matches any of these texts, and nothing if there are none. */
export function anyOfPattern(texts: readonly string[]): string {
  return `(?:${texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)'})`
}

/** Decodes `%xx` escapes. A text with a malformed one stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

/** A character class with a count, perhaps after a class for the first character. It cannot backtrack far. */
export function isPlainPattern(pattern: string): boolean {
  return /^\^(?:\[[\w.:-]+\])?\[[\w.:-]+\](?:[*+]|\{\d{1,3},\d{1,3}\})\$$/.test(pattern)
}
