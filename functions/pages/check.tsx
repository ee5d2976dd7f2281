import { LINT_TYPES } from '../../lib/engine/lint/types.ts'
import { REVISIONS } from '../../lib/model/revisions.ts'
import { HOSTS } from '../../lib/rules/client-config/hosts.ts'
import { METHODS } from '../../lib/rules/message/protocol/methods.ts'
import { assetUrl } from './assets.ts'
import { EXAMPLES } from './check-examples.ts'
import { Layout } from './layout.tsx'
import type { View } from './parts/basics.tsx'
import { NothingToCheck, TYPE_NAMES } from './parts/checked.tsx'
import { SelectField } from './parts/fields.tsx'
import { TargetsField } from './targets-field.tsx'

function Choices(): View {
  const requests = [...METHODS.keys()].filter((name) => !name.startsWith('notifications/')).sort()
  return (
    <div class="card stack">
      <div class="choices">
        <SelectField
          id="type"
          label="Type"
          unset="Detect"
          options={LINT_TYPES.map((type) => [type, TYPE_NAMES[type]])}
        />
        <SelectField id="revision" label="Revision" unset="Default" options={REVISIONS.toReversed()} />
        <SelectField id="method" label="Method answered" unset="Not given" options={requests} />
        <SelectField id="host" label="Host" unset="Any" options={HOSTS} />
        <SelectField id="mode" label="Mode" unset="Default" options={[['strict', 'Strict']]} />
      </div>
      <TargetsField />
    </div>
  )
}

function Editor(): View {
  return (
    <div class="card flush">
      <div class="card-head">
        <label for="text">Text to check</label>
        <fieldset class="examples">
          <legend class="hint">Examples</legend>
          {EXAMPLES.map(({ label }, index) => (
            <button type="button" class="small" data-example={index}>
              {label}
              <span class="unseen"> example</span>
            </button>
          ))}
        </fieldset>
      </div>
      <div class="editor">
        <div id="gutter" class="gutter" aria-hidden="true" />
        <textarea
          id="text"
          wrap="off"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder="Paste JSON, YAML or TOML here"
        />
      </div>
    </div>
  )
}

export function CheckPage(): View {
  return (
    <Layout title="Check a message or a file" path="/check" script="check.js">
      <div class="hero">
        <h1>Check a message or a file</h1>
        <p>It is checked in your browser as you type. The text never leaves this page.</p>
      </div>
      <form
        id="check-form"
        class="columns workbench"
        method="post"
        autocomplete="off"
        data-checker={assetUrl('checker.js')}
      >
        <Editor />
        <section class="card flush checked" aria-labelledby="results-title">
          <div class="card-head">
            <h2 id="results-title">Findings</h2>
            <p id="summary" class="summary" role="status" />
          </div>
          <div id="results">
            <NothingToCheck />
          </div>
        </section>
        <Choices />
      </form>
    </Layout>
  )
}
