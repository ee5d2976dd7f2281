import { Layout } from './layout.tsx'
import type { View } from './parts/basics.tsx'
import { ErrorSlot, TextField } from './parts/fields.tsx'
import { LABELS } from './wording.ts'

/** It holds nothing of any monitor. The browser fills it in with the tokens that it has. */
export function DashboardPage(): View {
  return (
    <Layout title="Monitors" path="/monitors" script="dashboard.js" head={<meta name="robots" content="noindex" />}>
      <div class="page-head">
        <div id="heading" class="hero">
          <h1>Monitors</h1>
        </div>
        <div id="session" class="row" />
      </div>
      <div class="stack">
        <ErrorSlot id="list-error" />
        <div id="counts" />
        <form id="search-form" class="pairs" method="post" hidden>
          <TextField id="q" label={LABELS.q} type="search" placeholder="A name, endpoint, key or tag" />
          <div id="tag-choice" />
        </form>
        <div id="list" class="stack" />
        <form id="unlock-form" class="card stack" method="post">
          <TextField
            id="token"
            label="Admin token"
            type="password"
            hint="It lists every monitor of this instance, and lasts until you close the tab."
            required
          >
            <button type="submit">Show all</button>
          </TextField>
          <ErrorSlot id="unlock-error" />
        </form>
      </div>
    </Layout>
  )
}
