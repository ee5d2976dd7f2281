import { byId } from '../dom.ts'
import { ADMIN_SCOPE, keepToken, tokenFor } from '../tokens.ts'

export const monitorId = byId('unlock-form').dataset.monitor as string

/** The key that a token is kept under. Any token that is not a monitor's is the admin's. */
export function holderOf(token: string): string {
  return token.startsWith('mlt_') ? monitorId : ADMIN_SCOPE
}

/** The page holds its token itself, since a browser may forbid storage. The admin token comes first, as it may do more. */
let token = tokenFor(ADMIN_SCOPE) ?? tokenFor(monitorId)

export function currentToken(): string | undefined {
  return token
}

export function setToken(next: string | undefined): void {
  token = next
}

/** Puts a rotated token in the place of the monitor's old one. The admin token stays in use. */
export function replaceToken(next: string, name: string): void {
  keepToken(monitorId, { token: next, name })
  if (holderOf(token ?? '') === monitorId) token = next
}
