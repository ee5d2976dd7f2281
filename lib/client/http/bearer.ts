import { challengeParameter } from '../../model/challenge.ts'
import { type HttpExchange, statusOf } from '../../model/exchange.ts'
import type { GrantFailure } from '../../model/grant.ts'

/** The source of a run's access tokens. Its promises never reject: once it has failed, it gives no token. */
export interface Bearer {
  /** The token to send now, renewed if it is near its end. */
  token(): Promise<string | undefined>
  /** The token with which to repeat a request that was refused, if there is another. */
  tokenAfter(refused: string | undefined, challenge: HttpExchange): Promise<string | undefined>
  /** Whether `token` has given one. A server that names no issuer gets none. */
  gaveToken(): boolean
  /** Every secret and token so far, to be masked. */
  readonly secrets: ReadonlySet<string>
  /** Why it gives no token. If the grant's store failed, this throws that error, which is no news about the server. */
  failure(): GrantFailure | undefined
  requests(): number
  wasInterrupted(): boolean
}

/** Whether the endpoint's own origin asked for a token, or for one with more scopes. */
export function asksForToken(exchange: HttpExchange, origin: string): boolean {
  const { response } = exchange
  if (!response || new URL(response.url).origin !== origin) return false
  const error = challengeParameter(response.headers['www-authenticate'], 'error')
  return statusOf(exchange) === 401 || (statusOf(exchange) === 403 && error === 'insufficient_scope')
}
