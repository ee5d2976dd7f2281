import { toBase64, utf8 } from './bytes.ts'
import { MASK } from './mask.ts'
import { anyOfPattern } from './text.ts'

// A server may echo a secret escaped, wrapped, in another case or cut short. All of those keep its letters and digits
// in order, so texts are compared by that skeleton.

const NOT_SKELETON =
  /%(?:25){0,2}[\da-f]{2}|&(?:amp;)?(?:#x?[\da-f]{1,6}|[a-z]{2,6});|\\(?:u[\da-f]{4}|[nrt])|[^a-z\d][^a-z\d%&\\]*/gi
/** A part of a text that may be chance or an ordinary word, such as `k8s` or `OAuth2`. */
const ORDINARY_PART = /^(?:.{0,5}|(?:[A-Z]{0,2}[a-z]{1,15}|[A-Z]{1,12})\d{0,4})$/
const PART_BREAK = /[^A-Za-z\d]+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})/

const MIN_SKELETON_LENGTH = 8
/** A piece is half of its secret, within these bounds. A shorter one may be a prefix that all such keys share. */
const [MIN_PIECE_LENGTH, MAX_PIECE_LENGTH] = [10, 48]
/** Of a longer secret, the end is enough. That is where a token has its signature. */
const MAX_SECRET_LENGTH = 8192
const ANCHOR_LENGTH = 6

const skeletonOf = (text: string): string => text.replace(NOT_SKELETON, '').toLowerCase()

/** A secret as it is, in hex, and in base64 at each of the three places that it can have in a longer text. */
function encodingsOf(secret: string): string[] {
  const bytes = utf8(secret)
  const inBase64 = [0, 1, 2].map((skipped) => {
    const rest = bytes.subarray(skipped)
    return toBase64(rest).slice(0, Math.floor((rest.length * 4) / 3))
  })
  return [secret, Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(''), ...inBase64]
}

function pieceLength({ length }: string): number {
  return Math.min(length, Math.max(MIN_PIECE_LENGTH, Math.ceil(length / 2)), MAX_PIECE_LENGTH)
}

function slicesOf(text: string, length: number, step = 1): string[] {
  const count = Math.floor((text.length - length) / step) + 1
  return Array.from({ length: count }, (_, index) => text.slice(index * step, index * step + length))
}

/** The offset in a text of each character of its skeleton. */
function skeletonOffsets(text: string): number[] {
  const offsets: number[] = []
  let at = 0
  for (const { index, 0: skipped } of `${text} `.matchAll(NOT_SKELETON)) {
    while (at < index) offsets.push(at++)
    at += skipped.length
  }
  return offsets
}

/** The start and end of each stretch of a skeleton that is covered by pieces. */
function runsIn(skeleton: string, pieces: ReadonlySet<string>, lengths: readonly number[]): [number, number][] {
  const runs: [number, number][] = []
  for (let start = 0; start < skeleton.length; start++) {
    const length = lengths.find(
      (tried) => start + tried <= skeleton.length && pieces.has(skeleton.slice(start, start + tried)),
    )
    if (!length) continue
    const last = runs.at(-1)
    if (last && start < last[1]) last[1] = Math.max(last[1], start + length)
    else runs.push([start, start + length])
  }
  return runs
}

/**
 * Gives a function that masks these secrets, or half of one, however they are escaped, and also in base64 and hex.
 * It leaves what reads as ordinary words, so mask the exact spelling first.
 */
export function respelledSecretMasker(secrets: readonly string[]): (text: string) => string {
  const encodings = secrets.flatMap((secret) => encodingsOf(secret.slice(-MAX_SECRET_LENGTH)))
  const skeletons = [...new Set(encodings.map(skeletonOf))].filter(({ length }) => length >= MIN_SKELETON_LENGTH)
  if (skeletons.length === 0) return (text) => text
  // Every piece holds an anchor, so one search clears almost every text.
  const anchors = skeletons.flatMap((one) => slicesOf(one, ANCHOR_LENGTH, pieceLength(one) - ANCHOR_LENGTH + 1))
  const anyAnchor = new RegExp(anyOfPattern([...new Set(anchors)]))
  const lengths = [...new Set(skeletons.map(pieceLength))].sort((a, b) => b - a)
  let pieces: Set<string> | undefined
  return (text) => {
    const skeleton = text.length < MIN_SKELETON_LENGTH ? '' : skeletonOf(text)
    if (!anyAnchor.test(skeleton)) return text
    pieces ??= new Set(skeletons.flatMap((one) => slicesOf(one, pieceLength(one))))
    const offsets = skeletonOffsets(text)
    let [masked, done] = ['', 0]
    for (const [start, end] of runsIn(skeleton, pieces, lengths)) {
      const [from, to] = [offsets[start] as number, (offsets[end - 1] as number) + 1]
      if (
        text
          .slice(from, to)
          .split(PART_BREAK)
          .every((part) => ORDINARY_PART.test(part))
      )
        continue
      masked += text.slice(done, from) + MASK
      done = to
    }
    return masked + text.slice(done)
  }
}
