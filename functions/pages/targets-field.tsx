import { BUILT_IN_PROFILES } from '../../lib/rules/providers/index.ts'
import type { View } from './parts/basics.tsx'

export function TargetsField(): View {
  return (
    <fieldset class="field" aria-describedby="targets-hint">
      <legend>Targets</legend>
      <div class="chips">
        {BUILT_IN_PROFILES.map(({ id, name }) => (
          <label class="chip" title={name}>
            <input type="checkbox" name="target" value={id} />
            {id}
          </label>
        ))}
      </div>
      <p class="hint" id="targets-hint">
        The model providers and hosts that the tools must work with.
      </p>
    </fieldset>
  )
}
