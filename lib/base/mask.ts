import { anyOfPattern } from './text.ts'

export const MASK = '***'

/** Fewer characters of a secret than this give nothing away, and would match ordinary text. */
const MIN_PIECE_LENGTH = 3

/** The length of the longest piece of a secret that `fits`, or 0. */
function longestPiece(secrets: readonly string[], fits: (secret: string, length: number) => boolean): number {
  let longest = 0
  for (const secret of secrets) {
    for (let length = secret.length; length > longest && length >= MIN_PIECE_LENGTH; length--) {
      if (fits(secret, length)) longest = length
    }
  }
  return longest
}

/**
 * Gives a function that masks the start of a secret before an ellipsis, and its end after one. A rule cuts a server's
 * words short without knowing any secret, so this leaves its message as if it had been masked first.
 */
export function cutSecretMasker(secrets: readonly string[]): (text: string) => string {
  const edges = secrets.flatMap((secret) => [secret.slice(0, MIN_PIECE_LENGTH), secret.slice(-MIN_PIECE_LENGTH)])
  const anyEdge = new RegExp(anyOfPattern(edges))
  const maskPart = (part: string, index: number, { length: count }: string[]): string => {
    if (!anyEdge.test(part)) return part
    const head = index > 0 && longestPiece(secrets, (secret, length) => part.startsWith(secret.slice(-length)))
    const rest = head ? MASK + part.slice(head) : part
    const tail = index < count - 1 && longestPiece(secrets, (secret, length) => rest.endsWith(secret.slice(0, length)))
    return tail ? rest.slice(0, -tail) + MASK : rest
  }
  return (text) => (text.includes('…') ? text.split('…').map(maskPart).join('…') : text)
}
