import { OPTION_LABELS } from './advice.ts'
import { Layout } from './layout.tsx'
import { MoreOptions } from './more-options.tsx'
import type { View } from './parts/basics.tsx'
import { ErrorSlot, LinesField, TextField, Toggle } from './parts/fields.tsx'
import { TargetsField } from './targets-field.tsx'

const PROMISES = [
  ['Protocol', 'The handshake, the lists and the error paths are probed, each with a curl line that repeats it.'],
  [
    'Tools and prices',
    'Schemas are held against each provider, and x402 payment requests against their network. Nothing is ever paid.',
  ],
  ['Changes', 'A monitor tells you when a tool, a description or a payee changes, and whether that breaks callers.'],
]

function ValidateForm({ exampleEndpoint }: { exampleEndpoint?: string }): View {
  const example = exampleEndpoint && (
    <>
      No server at hand?{' '}
      <button type="button" class="link" id="use-example" value={exampleEndpoint}>
        Use the example
      </button>
    </>
  )
  return (
    <form id="validate-form" class="card stack" method="post">
      <TextField
        id="endpoint"
        label="Endpoint"
        type="url"
        placeholder="https://example.com/mcp"
        hint={example}
        required
      >
        <button type="submit" class="primary">
          Validate
        </button>
      </TextField>
      <div class="options">
        <LinesField
          id="headers"
          label={`${OPTION_LABELS.headers} (optional)`}
          rows={2}
          placeholder="Authorization: Bearer …"
          hint="One on each line. Sent to that server only, and masked in the report."
        />
        <TargetsField />
      </div>
      <MoreOptions />
      <div id="form-note" class="notice info" role="status" />
      <div id="api-token-prompt" hidden>
        <TextField
          id="api-token"
          label="API token or admin token"
          type="password"
          hint="It is for this instance, and never goes to the server."
        />
      </div>
      <ErrorSlot id="validate-error" />
    </form>
  )
}

function MonitorForm(): View {
  return (
    <form id="monitor-form" class="card stack" method="post">
      <h2>Keep watching</h2>
      <div id="monitor-offer" class="stack" />
      <TextField id="monitor-name" label="Name (optional)" />
      <TextField
        id="webhook"
        label="Webhook URL (optional)"
        type="url"
        placeholder="https://"
        hint="Gets signed JSON, or a chat message if it is for Slack, Discord or Teams."
      />
      <Toggle id="public" label="Public status page" />
      <div id="admin-token-prompt" hidden>
        <TextField id="admin-token" label="Admin token" type="password" />
      </div>
      <ErrorSlot id="monitor-error" />
      <button type="submit" class="primary">
        Monitor this server
      </button>
    </form>
  )
}

function SavedReports(): View {
  return (
    <div class="stack saved">
      <p class="hint">
        <button type="button" class="link" id="open-saved">
          Open a saved report
        </button>
        , or two to compare. You can also drop the files here. Nothing is uploaded.
      </p>
      <input type="file" id="saved-files" multiple hidden />
      <input type="file" id="other-file" hidden />
      <ErrorSlot id="open-error" />
      <div id="history-note" class="notice warn" role="status" />
    </div>
  )
}

export function HomePage({ exampleEndpoint, whyNoSharing }: { exampleEndpoint?: string; whyNoSharing?: string }): View {
  return (
    <Layout title="Validate an MCP server" path="/" script="home.js">
      <div class="hero">
        <h1>Does your MCP server work?</h1>
        <p>See what a client sees: the protocol, the tools and their prices, with a fix for every fault.</p>
      </div>
      <ValidateForm exampleEndpoint={exampleEndpoint} />
      <SavedReports />
      <div id="created" class="stack" />
      <div id="progress" class="card progress" hidden>
        <span class="spinner" />
        <div>
          <strong>Validating…</strong>
          <p class="muted">
            Connecting, reading the lists and running the probes. <span id="elapsed" />
          </p>
        </div>
        <button type="button" id="cancel">
          Cancel
        </button>
      </div>
      <div id="welcome" class="promises">
        {PROMISES.map(([title, text]) => (
          <div>
            <h2>{title}</h2>
            <p class="muted">{text}</p>
          </div>
        ))}
      </div>
      <div id="about-report" class="stack" hidden>
        <div id="origin" />
        <div id="sharing" data-why-not={whyNoSharing} />
        <ErrorSlot id="share-error" />
        <div id="comparing" />
      </div>
      <div id="outcome" class="columns with-sidebar" hidden>
        <div id="report" class="stack" />
        <div class="sidebar">
          <MonitorForm />
        </div>
      </div>
    </Layout>
  )
}
