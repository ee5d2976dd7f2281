import { LIMITS } from '../../lib/base/limits.ts'
import { thousands } from '../../lib/base/text.ts'
import { PROBE_POLICIES } from '../../lib/client/policy.ts'
import { LIVE_OPTIONS } from '../../lib/engine/option-table.ts'
import { MORE_OPTIONS, OPTION_LABELS } from './advice.ts'
import type { View } from './parts/basics.tsx'
import { LinesField, SelectField, TextField, Toggle } from './parts/fields.tsx'

const field = (id: keyof typeof OPTION_LABELS): { id: string; label: string } => ({ id, label: OPTION_LABELS[id] })

/** The options that a report's advice can ask for. */
export function MoreOptions(): View {
  return (
    <details class="more">
      <summary>{MORE_OPTIONS}</summary>
      <div class="pairs">
        <SelectField
          {...field('probe')}
          unset="The default"
          options={PROBE_POLICIES}
          hint='They are called without payment, to find prices. "all" needs the admin token.'
        />
        <LinesField
          {...field('probeTools')}
          rows={2}
          hint="One on each line, even if it may change things. Needs the admin token."
        />
        <TextField
          {...field('timeout')}
          inputmode="numeric"
          hint={`For one request: ${thousands(LIMITS.defaultTimeoutMs)} by default, ${thousands(LIVE_OPTIONS.timeout.instanceMax)} at most.`}
        />
        <TextField {...field('concurrency')} inputmode="numeric" hint={`${LIMITS.inFlight} by default, and at most.`} />
        <TextField
          {...field('maxTokens')}
          inputmode="numeric"
          hint="It is an error if the tools together take more. Empty for no limit."
        />
        <div>
          <Toggle {...field('malformed')} />
          <p class="hint">They end the process of some servers. A deployed instance needs its admin token.</p>
        </div>
      </div>
    </details>
  )
}
