import { Layout } from './layout.tsx'
import type { View } from './parts/basics.tsx'
import { ErrorSlot } from './parts/fields.tsx'

export function LoginReturnPage(): View {
  return (
    <Layout title="Connect an account" script="login-return.js" head={<meta name="robots" content="noindex" />}>
      <div class="narrow stack">
        <div class="hero">
          <h1>Connect an account</h1>
          <p id="login-state">Finishing the login, and checking the server with it…</p>
        </div>
        <ErrorSlot id="login-error" />
        <div class="row">
          <a id="back" class="button" href="/monitors">
            Go back
          </a>
        </div>
      </div>
    </Layout>
  )
}
