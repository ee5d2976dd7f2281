import { plural } from '../base/text.ts'

/** A request that is well formed, but that the monitors as they stand do not allow. */
export class Refusal extends Error {
  override name = 'Refusal'
  readonly reason: 'missing' | 'conflict'

  constructor(reason: Refusal['reason'], message: string) {
    super(message)
    this.reason = reason
  }
}

/** Another check holds the monitor's refresh token, or has just spent it. */
export class GrantBusy extends Refusal {
  constructor() {
    super('conflict', "Another check is renewing this monitor's OAuth token, or has just done so. Try again shortly.")
  }
}

/** An idempotency key was first given with another request. */
export class KeyReused extends Error {
  override name = 'KeyReused'
  override message = 'This Idempotency-Key was used for a monitor with other settings. Give each monitor a new key.'
}

/** This instance ran out of time or subrequests, which says nothing about the server. */
export class CutShort extends Error {
  override name = 'CutShort'
  override message = 'This instance ran out of time or subrequests (MAX_SUBREQUESTS) before the check was over.'
}

/** A stored secret does not open under the key that the instance has now. */
export class SealedError extends Error {
  override name = 'SealedError'
  override message =
    'The stored secrets cannot be decrypted. Restore the ENCRYPTION_KEY that they were stored under, or set them again.'
}

/** The opened secret, or undefined if it no longer decrypts. */
export function unlessSealed<Value>(opening: Promise<Value>): Promise<Value | undefined> {
  return opening.catch((error: unknown) => {
    if (error instanceof SealedError) return undefined
    throw error
  })
}

export function keyTaken(): Refusal {
  return new Refusal('conflict', 'Another monitor has this key. Give another, or change that monitor.')
}

export function noRoom(maxMonitors: number): Refusal {
  const limit = plural(maxMonitors, 'monitor')
  return new Refusal('conflict', `This instance has reached its limit of ${limit} (MAX_MONITORS). Delete one first.`)
}
