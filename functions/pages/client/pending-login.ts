import { thisTab } from './storage.ts'

/** A login that this tab began, kept while the browser is at the issuer. */
interface PendingLogin {
  monitorId: string
  ticket: string
}

export function keepPendingLogin(login: PendingLogin): boolean {
  return thisTab.set('login', login)
}

export function takePendingLogin(): PendingLogin | undefined {
  const login = thisTab.get<PendingLogin>('login')
  thisTab.set('login', undefined)
  return login
}
