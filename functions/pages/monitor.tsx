import { visible } from '../../lib/base/text.ts'
import { PROBE_POLICIES } from '../../lib/client/policy.ts'
import { PAYMENTS } from '../../lib/compare/select.ts'
import { MONITOR_KINDS, WEBHOOK_FORMATS } from '../../lib/monitor/settings.ts'
import { BUILT_IN_PROFILES } from '../../lib/rules/providers/index.ts'
import type { SettingChoices } from './client/owner/owner.ts'
import { ATOM_TYPE, feedPath } from './feed.ts'
import { Layout } from './layout.tsx'
import type { StatusPage } from './monitor-status.ts'
import { Card, type View } from './parts/basics.tsx'
import { ErrorSlot, TextField } from './parts/fields.tsx'
import { STATUS_PARTS } from './parts/status.tsx'

const CHOICES: SettingChoices = {
  targets: BUILT_IN_PROFILES.map(({ id }) => id),
  probes: PROBE_POLICIES,
  formats: WEBHOOK_FORMATS,
  kinds: [PAYMENTS, ...MONITOR_KINDS],
}

/** The owner's forms, by the ids of the slots that the browser draws them in. */
const FORMS = {
  Settings: ['settings'],
  Webhooks: ['webhooks', 'add-webhook'],
  Badge: ['badge'],
  Credentials: ['credentials'],
  'OAuth account': ['oauth'],
  'Token and deletion': ['ending'],
}

function Slots({ ids }: { ids: string[] }): View {
  return (
    <>
      {ids.map((id) => (
        <div id={id} class="stack" />
      ))}
    </>
  )
}

function UnlockForm({ id }: { id: string }): View {
  return (
    <form id="unlock-form" class="card stack" method="post" data-monitor={id}>
      <TextField
        id="token"
        label="Monitor token"
        type="password"
        hint="For its owner: shown when the monitor was created. The admin token works too. It lasts until you close the tab."
        required
      >
        <button type="submit">Unlock</button>
      </TextField>
      <ErrorSlot id="unlock-error" />
    </form>
  )
}

function Manage(): View {
  return (
    <div id="manage" data-choices={JSON.stringify(CHOICES)} hidden>
      <Card title="Manage">
        {Object.entries(FORMS).map(([title, ids]) => (
          <details class="disclosure">
            <summary>{title}</summary>
            <div class="stack">
              <Slots ids={ids} />
            </div>
          </details>
        ))}
      </Card>
    </div>
  )
}

/** Without `page`, the monitor is private, and the browser fills it in once it has the token. */
export function MonitorPage({ id, page }: { id: string; page: StatusPage | undefined }): View {
  const head = page ? (
    <link rel="alternate" type={ATOM_TYPE} href={feedPath(id)} />
  ) : (
    <meta name="robots" content="noindex" />
  )
  const part = (name: keyof typeof STATUS_PARTS): View => (
    <div id={name} class="stack">
      {page && STATUS_PARTS[name]({ page })}
    </div>
  )
  return (
    <Layout title={page ? visible(page.name) : 'Private monitor'} script="monitor.js" head={head}>
      <div class="narrow stack">
        <div class="page-head">
          <div id="heading" class="hero">
            {page ? (
              STATUS_PARTS.heading({ page })
            ) : (
              <>
                <h1>This monitor is private</h1>
                <p>Enter its token to see it.</p>
              </>
            )}
          </div>
          <div class="row">
            <div id="session" class="row" />
            {page && (
              <a class="button small" href={feedPath(id)}>
                Atom feed
              </a>
            )}
          </div>
        </div>
        <ErrorSlot id="refresh-error" />
        <Slots ids={['created', 'controls', 'action-result']} />
        {part('status')}
        <Slots ids={['approval']} />
        {part('charts')}
        <Slots ids={['findings', 'versions']} />
        {part('timeline')}
        <Slots ids={['deliveries']} />
        <Manage />
        <UnlockForm id={id} />
      </div>
      <div id="toast" role="status" />
    </Layout>
  )
}

export function ProblemPage({ title, detail }: { title: string; detail: string }): View {
  return (
    <Layout title={title}>
      <div class="narrow">
        <div class="hero">
          <h1>{title}</h1>
          <p>{detail}</p>
        </div>
        <a class="button" href="/">
          Validate a server
        </a>
      </div>
    </Layout>
  )
}
