import type { GrantFailure } from '../../model/grant.ts'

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
