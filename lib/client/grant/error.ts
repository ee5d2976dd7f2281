import type { Grant, GrantFailure } from '../../model/grant.ts'

/** A step of OAuth that failed. The message says why, and holds no secret. */
export class GrantError extends Error {
  override name = 'GrantError'
  readonly kind: GrantFailure['kind']
  /** The authorization server's own `error`, such as `invalid_grant`. */
  readonly code: string | undefined

  constructor(kind: GrantFailure['kind'], message: string, code?: string) {
    super(message)
    this.kind = kind
    this.code = code
  }
}

/** A token answer with no access token that we can use. The issuer may have replaced the refresh token all the same. */
export class UnusableAnswer extends GrantError {
  // A private field, so that printing the error shows no secret.
  readonly #grant: Grant

  constructor(message: string, grant: Grant) {
    super('unavailable', message)
    this.#grant = grant
  }

  /** The grant, with the refresh token of the answer. */
  get grant(): Grant {
    return this.#grant
  }
}
