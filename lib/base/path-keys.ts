import { parseHttpUrl } from './address.ts'
import { mapStrings } from './json/map-strings.ts'
import { cutSecretMasker, MASK } from './mask.ts'
import { respelledSecretMasker } from './respelled-secrets.ts'
import { secrecyOf } from './secret-names.ts'
import { anyOfPattern, percentDecoded } from './text.ts'

/** A shorter segment is no key, and a shorter part of a key may be chance. */
export const MIN_KEY_LENGTH = 8

const WORD = /^(?:@?[A-Z]?[a-z]{1,15}|v\d{1,3})$/
const DATE = /^\d{4}-\d\d-\d\d$/

/** Whether a text is made of ordinary words, as `weather-tools` is. */
function isWords(text: string): boolean {
  return text.split(/[-_.]/).every((part) => part === '' || WORD.test(part))
}

/** Words are a key only where they, or the segment before them, say so: `/key/open-sesame`. */
function looksLikeKey(segment: string, before: string): boolean {
  if (segment.length < MIN_KEY_LENGTH || DATE.test(segment)) return false
  return (
    !isWords(segment) ||
    /^(?:k|s|keys?|tokens?)$/i.test(before) ||
    secrecyOf(before) === 'yes' ||
    /secret|^[ps]k[-_]/i.test(segment)
  )
}

/** The segments of an endpoint's path that look like keys, each as it is written and decoded. */
function keysIn(endpoint: string): string[] {
  const segments = parseHttpUrl(endpoint)?.pathname.split('/') ?? []
  return segments
    .filter((segment, index) => looksLikeKey(segment, segments[index - 1] ?? ''))
    .flatMap((key) => [key, percentDecoded(key)])
    .filter(({ length }) => length >= MIN_KEY_LENGTH)
}

/** Each old key with its new one, if the paths of two endpoints on one origin differ by nothing else. */
export function replacedPathKeys(before: string, after: string): [old: string, key: string][] | undefined {
  const [from, to] = [parseHttpUrl(before), parseHttpUrl(after)]
  if (!from || from.origin !== to?.origin) return undefined
  const [was, is] = [from.pathname.split('/'), to.pathname.split('/')]
  const differing = was.flatMap((old, at) =>
    old === is[at] ? [] : [{ old, key: is[at] ?? '', lead: was[at - 1] ?? '' }],
  )
  const areKeys = differing.every(({ old, key, lead }) => looksLikeKey(old, lead) && looksLikeKey(key, lead))
  return areKeys && was.length === is.length ? differing.map(({ old, key }) => [old, key]) : undefined
}

function partsOf(key: string): string[] {
  return Array.from({ length: key.length - MIN_KEY_LENGTH + 1 }, (_, at) => key.slice(at, at + MIN_KEY_LENGTH))
}

/** Gives a function that masks each run of parts of these keys. Its time does not grow with their length. */
function partMasker(keys: readonly string[]): (text: string) => string {
  const parts = new Set(keys.flatMap(partsOf).map((part) => part.toLowerCase()))
  // Only a stretch of the keys' own characters can hold a part.
  const alphabet = [...new Set(keys.join('').split(''))].join('').replace(/[\\\]^-]/g, '\\$&')
  const stretch = new RegExp(`[${alphabet}]{${MIN_KEY_LENGTH},}`, 'gi')
  function maskRuns(text: string): string {
    const beginsPart = (at: number): boolean => parts.has(text.slice(at, at + MIN_KEY_LENGTH).toLowerCase())
    let [masked, done] = ['', 0]
    for (let start = 0; start < text.length; start++) {
      if (start < done || !beginsPart(start)) continue
      let last = start
      while (beginsPart(last + 1)) last++
      const run = text.slice(start, last + MIN_KEY_LENGTH)
      // A path such as `/weather-2024` shares a word with what its server says.
      masked += text.slice(done, start) + (run.length <= 15 && isWords(run) ? run : MASK)
      done = start + run.length
    }
    return masked + text.slice(done)
  }
  return (text) => text.replace(stretch, maskRuns)
}

/**
 * Gives a function that masks the keys in these endpoints' paths, for a text that goes to other people. It finds a key
 * in any case or encoding, and what is left of one that a server or a rule cut short. Call it before you cut a text yourself.
 */
export function pathKeyMasker(endpoints: readonly string[]): (text: string) => string {
  const keys = [...new Set([...new Set(endpoints)].flatMap(keysIn))].sort((a, b) => b.length - a.length)
  if (keys.length === 0) return (text) => text
  const whole = new RegExp(anyOfPattern(keys), 'gi')
  const [maskCut, maskRespelled, maskParts] = [cutSecretMasker(keys), respelledSecretMasker(keys), partMasker(keys)]
  return (text) => maskParts(maskRespelled(maskCut(text.replace(whole, MASK))))
}

/** `value`, such as a report, with the keys in these endpoints' paths masked in every string. */
export function withoutPathKeys<Value>(value: Value, endpoints: readonly string[]): Value {
  return mapStrings(value, pathKeyMasker(endpoints)) as Value
}
