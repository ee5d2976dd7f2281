import { clip, visible } from '../../../lib/base/text.ts'
import type { Fit, FitVerdict } from '../../../lib/engine/lint/fit.ts'
import { FIT_LABELS } from '../../../lib/format/fit.ts'
import type { View } from './basics.tsx'

export const MAX_TOOLS = 300
const MAX_NAME_LENGTH = 160

export function FitPills({ targets, verdicts }: { targets: string[]; verdicts: FitVerdict[] }): View {
  return (
    <div class="row">
      {verdicts.map((verdict, index) => (
        <span class={`fit ${verdict}`}>{`${targets[index]}: ${FIT_LABELS[verdict]}`}</span>
      ))}
    </div>
  )
}

export function FitList({ fit: { targets, rows } }: { fit: Fit }): View {
  return (
    <ul class="items" aria-label="Provider fit">
      {rows.map(({ tool, verdicts }) => (
        <li>
          <strong class="mono">{tool === null ? 'The whole list' : visible(clip(tool, MAX_NAME_LENGTH))}</strong>
          <FitPills targets={targets} verdicts={verdicts} />
        </li>
      ))}
    </ul>
  )
}
