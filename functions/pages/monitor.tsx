import { visible } from '../../lib/base/text.ts'
import { ATOM_TYPE, feedPath } from './feed.ts'
import { Layout } from './layout.tsx'
import type { StatusPage } from './monitor-status.ts'
import type { View } from './parts/basics.tsx'
import { ErrorSlot, TextField } from './parts/fields.tsx'
import { StatusHeading, StatusView } from './parts/status.tsx'

function UnlockForm({ id }: { id: string }): View {
  return (
    <form id="unlock-form" class="card stack" method="post" data-monitor={id}>
      <TextField
        id="token"
        label="Monitor token"
        type="password"
        hint="For its owner: shown when the monitor was created. The admin token works too. This page does not store it."
        required
      >
        <button type="submit">Unlock</button>
      </TextField>
      <ErrorSlot id="unlock-error" />
    </form>
  )
}

function OwnerActions(): View {
  return (
    <div id="actions" class="stack" hidden>
      <div class="row">
        <button type="button" class="primary" id="check-now">
          Check now
        </button>
        <button type="button" id="run-compliance">
          Run compliance check
        </button>
        <p id="action-status" class="muted" role="status" />
      </div>
      <ErrorSlot id="action-error" />
      <div id="action-result" />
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
  return (
    <Layout title={page ? visible(page.name) : 'Private monitor'} script="monitor.js" head={head}>
      <div class="narrow stack">
        <div class="page-head">
          <div id="heading" class="hero">
            {page ? (
              <StatusHeading page={page} />
            ) : (
              <>
                <h1>This monitor is private</h1>
                <p>Enter its token to see it.</p>
              </>
            )}
          </div>
          {page && (
            <a class="button small" href={feedPath(id)}>
              Atom feed
            </a>
          )}
        </div>
        <OwnerActions />
        <div id="status" class="stack">
          {page && <StatusView page={page} />}
        </div>
        <div id="deliveries" />
        <UnlockForm id={id} />
      </div>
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
