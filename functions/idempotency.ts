import { bearerToken, isAdmin } from './access.ts'
import type { AppContext } from './context.ts'
import { HttpProblem } from './problem.ts'

/** A key this long is taken to be random. A UUID has 36 characters. */
const UNGUESSABLE_LENGTH = 32

/**
 * The request's `Idempotency-Key`, with what sets its caller apart. A repeat is given the monitor's token, so a
 * key that could be guessed holds only for the address that it came from.
 */
export async function idempotencySecret(c: AppContext): Promise<string[] | undefined> {
  const key = c.req.header('idempotency-key')?.replace(/^"(.*)"$/, '$1')
  if (key === undefined) return undefined
  if (!/^[\x20-\x7e]{1,255}$/.test(key)) {
    throw new HttpProblem(400, 'Idempotency-Key must be 1 to 255 ASCII characters. A random UUID will do.')
  }
  if (await isAdmin(c)) return [key, 'admin', bearerToken(c) as string]
  return key.length >= UNGUESSABLE_LENGTH ? [key] : [key, 'address', c.var.platform.clientAddress(c)]
}
