import type { Network } from '../client/http/network.ts'
import type { GrantStore, OAuthOptions } from '../model/grant.ts'

/** The options of every function that contacts a server. */
export interface LiveOptions extends Network {
  /** The URL of the MCP endpoint. Its query and userinfo count as credentials. */
  endpoint: string
  /** For one request, in milliseconds. 10,000 by default. A whole run ends within three times this. */
  timeout?: number
  /** Sent to the endpoint's origin only, and masked in the result. */
  headers?: Record<string, string>
  /** Gets, sends and renews an OAuth token, which is masked in the result. */
  oauth?: OAuthOptions
  /** Is given the refresh token that replaces `oauth.refreshToken`, and awaited before the run goes on. */
  onRefreshToken?: (refreshToken: string) => void | Promise<void>
  /** In place of `oauth`: a grant that is kept between runs, with its tokens and its pinned issuer. */
  grantStore?: GrantStore
  /** Requests in flight at once. 6 by default. */
  concurrency?: number
  /** Whether the endpoint itself may be a private address. True by default. */
  allowPrivate?: boolean
  /** Aborting it ends our sessions, and rejects with its reason. */
  signal?: AbortSignal
}
