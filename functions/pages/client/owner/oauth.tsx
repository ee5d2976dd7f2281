import { visible } from '../../../../lib/base/text.ts'
import { LOGIN_RETURN_PATH } from '../../login-path.ts'
import { Snippet, type View } from '../../parts/basics.tsx'
import { ErrorSlot, SelectField, TextField } from '../../parts/fields.tsx'
import { LABELS } from '../../wording.ts'
import { keepPendingLogin } from '../pending-login.ts'
import { ActionButton, ActionForm, textIn } from './actions.tsx'
import { edit, type Owner } from './owner.ts'

const WAYS = [
  ['login', 'Log in with an account'],
  ['client', 'Client credentials, with no login'],
] as const

async function logIn({ monitor, call }: Owner, client: object): Promise<undefined> {
  if (!isSecureContext) throw new Error('A login needs this page to be served over HTTPS. Use the command below.')
  const body = { ...client, redirectUri: location.origin + LOGIN_RETURN_PATH }
  const { url, ticket } = await call<{ url: string; ticket: string }>('/oauth/begin', { method: 'POST', body })
  // The address comes from the server's issuer, and a `javascript:` one would run as this page.
  if (!/^https?:\/\//i.test(url)) throw new Error('The server named no web page to log in at.')
  if (!keepPendingLogin({ monitorId: monitor.id, ticket })) {
    throw new Error('This browser does not let the page store anything. Use the command below.')
  }
  location.assign(url)
}

async function connect(owner: Owner, values: FormData): Promise<string | undefined> {
  const client = Object.fromEntries(
    ['clientId', 'clientSecret', 'scope'].map((name) => [name, textIn(values, name) || undefined]),
  )
  if (values.get('way') === 'login') return logIn(owner, client)
  if (!client.clientId || !client.clientSecret) throw new Error('Client credentials need a client ID and its secret.')
  const { status } = await edit(owner, { oauth: client })
  return status.state === 'auth-required'
    ? 'The client is saved, but the server does not let it in.'
    : 'The client is saved.'
}

function Connection({ owner }: { owner: Owner }): View {
  const { oauth } = owner.monitor
  if (!oauth) return <p class="muted">No account is connected.</p>
  const disconnect = async (): Promise<string> => {
    await edit(owner, { oauth: null })
    return 'The account is disconnected.'
  }
  const how = oauth.fromLogin ? 'Connected by a login' : 'Connected'
  return (
    <div class="stack">
      <div class="row">
        <p>{visible(`${how}, as the client ${oauth.clientId}${oauth.issuer ? ` of ${oauth.issuer}` : ''}.`)}</p>
        <ActionButton label="Disconnect" look="small" sure="Remove this monitor's OAuth grant?" run={disconnect} />
      </div>
      <ErrorSlot />
    </div>
  )
}

export function OAuthAccount({ owner }: { owner: Owner }): View {
  const field = (name: 'clientId' | 'clientSecret' | 'scope') => ({ id: name, name, label: LABELS[name] })
  const command = `mcp-lookout login --monitor ${owner.monitor.id} --server ${location.origin}`
  return (
    <>
      <Connection owner={owner} />
      <ActionForm label="Connect" save={(values) => connect(owner, values)}>
        <div class="pairs">
          <SelectField id="way" name="way" label="How to connect" options={WAYS} />
          <TextField {...field('scope')} hint="Empty for the scopes that the server asks for." />
          <TextField
            {...field('clientId')}
            hint={`For a login it may be empty, and a client is then registered. One of your own must allow ${location.origin}${LOGIN_RETURN_PATH}.`}
          />
          <TextField {...field('clientSecret')} type="password" />
        </div>
      </ActionForm>
      <Snippet label="Or in a terminal, with the token in MCP_LOOKOUT_TOKEN" text={command} copy />
    </>
  )
}
