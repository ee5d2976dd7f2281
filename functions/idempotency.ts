import type { Caller } from '../lib/monitor/repeatable.ts'
import { bearerToken, isAdmin } from './access.ts'
import type { AppContext } from './context.ts'
import { HttpProblem } from './problem.ts'

const UUID_V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/i
/** With its hyphen. Fewer than one random UUID in a million has fewer, and a placeholder does. */
const MIN_DISTINCT_CHARACTERS = 9

/** Only a UUID's version says that it is random. Any other key, however long, may be a counter or a digest. */
function isRandom(key: string): boolean {
  return UUID_V4.test(key) && new Set(key).size >= MIN_DISTINCT_CHARACTERS
}

/**
 * The request's `Idempotency-Key`, with what sets its caller apart. A repeat is given the monitor's token, so a
 * key that could be guessed holds only for the address and the program that it came from.
 */
export async function repeatingCaller(c: AppContext): Promise<Caller | undefined> {
  const key = c.req.header('idempotency-key')?.replace(/^"(.*)"$/, '$1')
  if (key === undefined) return undefined
  if (!/^[\x20-\x7e]{1,255}$/.test(key)) {
    throw new HttpProblem(400, 'Idempotency-Key must be 1 to 255 ASCII characters. A random UUID will do.')
  }
  if (await isAdmin(c)) return { secret: [key, 'admin', bearerToken(c) as string] }
  const guest = { address: c.var.platform.clientAddress(c), isKeyRandom: isRandom(key) }
  return {
    secret: guest.isKeyRandom ? [key] : [key, 'address', guest.address, c.req.header('user-agent') ?? ''],
    guest,
  }
}
