import { render } from 'hono/jsx/dom'
import { visible } from '../../../lib/base/text.ts'
import { Snippet, type View } from '../parts/basics.tsx'
import { byId, download, focusHeading } from './dom.ts'
import { RememberBox } from './remember.tsx'
import { thisTab } from './storage.ts'

/** What the instance shows only once. It stays on the page, through reloads too, until it is dismissed. */
export interface NewSecrets {
  title: string
  monitor: { id: string; name: string; endpoint: string; statusUrl: string }
  values: [label: string, text: string][]
  /** The token of a monitor that was just created, with which its page opens. */
  token?: string
  hint?: string
}

const KEY = `secrets:${location.pathname}`
let waiting = thisTab.get<NewSecrets[]>(KEY) ?? []

function save({ monitor: { id, name, endpoint, statusUrl }, values }: NewSecrets): void {
  const lines = [['Monitor', name], ['Endpoint', endpoint], ['Address', statusUrl], ...values]
  download(`${id}.txt`, lines.map(([label, text]) => `${label}: ${text}\n`).join(''), 'text/plain')
}

function setWaiting(next: NewSecrets[]): void {
  waiting = next
  thisTab.set(KEY, next.length > 0 ? next : undefined)
  drawSecrets()
}

function dismiss(secrets: NewSecrets): void {
  setWaiting(waiting.filter((other) => other !== secrets))
  byId('main').focus({ preventScroll: true })
}

function SecretsCard({ secrets }: { secrets: NewSecrets }): View {
  const { title, monitor, values, token, hint } = secrets
  return (
    <section class="card stack">
      <div>
        <h2>{title}</h2>
        <p class="mono muted">{visible(monitor.endpoint)}</p>
      </div>
      <p class="notice warn">Save this now. Once you dismiss it or close the tab, it cannot be shown again.</p>
      <div class="stack">
        {token && <Snippet label="Address" text={monitor.statusUrl} copy />}
        {values.map(([label, text]) => (
          <Snippet label={label} text={text} copy />
        ))}
      </div>
      {hint && <p class="notice info">{visible(hint)}</p>}
      {token && <RememberBox id={monitor.id} token={token} name={monitor.name} />}
      <div class="row">
        {token && (
          <a class="button primary" href={`/m/${monitor.id}#token=${token}`} target="_blank" rel="noreferrer">
            Open the status page
          </a>
        )}
        <button type="button" onClick={() => save(secrets)}>
          Save as a file
        </button>
        <button type="button" onClick={() => dismiss(secrets)}>
          Dismiss
        </button>
      </div>
    </section>
  )
}

export function drawSecrets(): void {
  render(
    waiting.map((secrets) => <SecretsCard secrets={secrets} />),
    byId('created'),
  )
}

export function showSecrets(secrets: NewSecrets): void {
  setWaiting([secrets, ...waiting])
  focusHeading(byId('created'))
}

export function dropSecrets(): void {
  setWaiting([])
}
