import { LINT_TYPES } from '../../lib/engine/lint/types.ts'
import { REVISIONS } from '../../lib/model/revisions.ts'
import { HOSTS } from '../../lib/rules/client-config/hosts.ts'
import { METHODS } from '../../lib/rules/message/protocol/methods.ts'
import { assetUrl } from './assets.ts'
import { EXAMPLES } from './check-examples.ts'
import { Layout } from './layout.tsx'
import type { View } from './parts/basics.tsx'
import { NothingToCheck, TYPE_NAMES } from './parts/checked.tsx'
import { ErrorSlot, SelectField, TextField } from './parts/fields.tsx'
import { TargetsField } from './targets-field.tsx'

function Choices(): View {
  const requests = [...METHODS.keys()].filter((name) => !name.startsWith('notifications/')).sort()
  return (
    <div id="choices" class="card stack">
      <div class="choices">
        <SelectField
          id="type"
          label="Type"
          unset="Detect"
          options={LINT_TYPES.map((type) => [type, TYPE_NAMES[type]])}
        />
        <SelectField id="host" label="Host" unset="Detect" options={HOSTS} />
        <TextField id="filename" label="File path" placeholder=".cursor/mcp.json" />
        <SelectField id="revision" label="Revision" unset="Default" options={REVISIONS.toReversed()} />
        <SelectField id="method" label="Method answered" unset="Not given" options={requests} />
        <SelectField id="mode" label="Mode" unset="Default" options={[['strict', 'Strict']]} />
      </div>
      <TargetsField />
    </div>
  )
}

const BUTTONS = ['Open', 'Format', 'Undo', 'Redo', 'Copy', 'Save']

function Examples(): View {
  return (
    <fieldset class="examples">
      <legend class="hint">Examples</legend>
      {EXAMPLES.map(({ label }, index) => (
        <button type="button" class="small" data-action="example" data-index={index}>
          {label}
          <span class="unseen"> example</span>
        </button>
      ))}
    </fieldset>
  )
}

function Source(): View {
  return (
    <section id="source" class="card flush source" aria-label="Editor">
      <div class="toolbar">
        {BUTTONS.map((label) => (
          <button type="button" class="small" data-action={label.toLowerCase()}>
            {label}
          </button>
        ))}
        <input id="file" type="file" hidden />
      </div>
      <div id="editor" class="editor" />
      <p id="editor-note" class="notice unknown" aria-live="polite" />
      <p id="editor-loss" class="notice warn" aria-live="polite" />
      <ErrorSlot id="editor-error" />
    </section>
  )
}

export function CheckPage(): View {
  return (
    <Layout title="Check a message or a file" path="/check" script="check.js">
      <div class="hero compact">
        <h1>Check a message or a file</h1>
        <p>It is checked in your browser as you type, and is sent nowhere.</p>
      </div>
      <Examples />
      <form id="check-form" class="workbench" method="post" autocomplete="off" data-checker={assetUrl('checker.js')}>
        <Source />
        <div class="stack judged">
          <Choices />
          <section class="card flush" aria-labelledby="results-title">
            <div class="card-head">
              <h2 id="results-title" tabindex={-1}>
                Findings
              </h2>
              <p id="summary" class="summary" role="status" />
            </div>
            <div id="results">
              <NothingToCheck />
            </div>
          </section>
        </div>
      </form>
    </Layout>
  )
}
