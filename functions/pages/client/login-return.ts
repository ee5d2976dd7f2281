import { api } from './api.ts'
import { byId, messageOf } from './dom.ts'
import { takePendingLogin } from './pending-login.ts'
import { ADMIN_SCOPE, tokenFor } from './tokens.ts'

async function finish(): Promise<void> {
  const [login, query] = [takePendingLogin(), location.search]
  history.replaceState(null, '', location.pathname)
  if (!login) throw new Error("No login was begun in this tab. Begin it on the monitor's page.")
  const { monitorId, ticket } = login
  byId<HTMLAnchorElement>('back').href = `/m/${monitorId}`
  const token = tokenFor(ADMIN_SCOPE) ?? tokenFor(monitorId)
  await api(`/v1/monitors/${monitorId}/oauth/finish`, { method: 'POST', token, body: { ticket, query } })
  location.replace(`/m/${monitorId}`)
}

finish().catch((error: unknown) => {
  byId('login-state').textContent = 'The account was not connected.'
  byId('login-error').textContent = messageOf(error)
})
