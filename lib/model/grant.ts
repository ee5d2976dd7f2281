/** An OAuth client. With `refreshToken` it uses that grant, and otherwise client credentials. */
export interface OAuthOptions {
  clientId: string
  clientSecret?: string
  refreshToken?: string
  /** Separated by spaces. By default, the scopes that the server asks for. */
  scope?: string
  /** The only authorization server that may get the secrets. By default, the first that the server names. */
  issuer?: string
}

/** A client with the tokens that it holds now. Times are in epoch milliseconds. */
export interface Grant extends OAuthOptions {
  accessToken?: string
  expiresAt?: number
  /** A little before `expiresAt`. */
  renewAt?: number
  /** The `resource` that the tokens are for. */
  resource?: string
  /** How the token endpoint last accepted the secret. */
  secretIn?: 'body' | 'header'
  /** A person gave this grant, so client credentials are no way to renew it. */
  fromLogin?: true
}

/** Where a grant is kept between runs. */
export interface GrantStore {
  /** What the user does once the grant has ended, as a sentence. */
  howToRenew?: string
  load(): Promise<Grant>
  /** Runs `work` on the latest grant, while nobody else may spend its refresh token. */
  exclusively(work: (latest: Grant, save: (next: Grant) => Promise<void>) => Promise<Grant>): Promise<Grant>
}

/** Why a grant gave no token. */
export interface GrantFailure {
  /** `refused` needs a new grant, while `unavailable` may pass by itself. */
  kind: 'other-issuer' | 'refused' | 'unavailable'
  message: string
  fix?: string
}

const withoutEndSlash = (text: string): string => text.replace(/\/$/, '')

/** The Python SDK adds a slash to an issuer that has none, so that makes no difference. */
export function isSameIssuer(a: string, b: string): boolean {
  return withoutEndSlash(a) === withoutEndSlash(b)
}
