import { clip, visible } from '../../../lib/base/text.ts'
import type { Fit, FitVerdict } from '../../../lib/engine/lint/fit.ts'
import { FIT_LABELS } from '../../../lib/format/fit.ts'
import type { View } from './basics.tsx'

const MAX_NAME_LENGTH = 160

export function toolLabel(name: string): string {
  return visible(clip(name, MAX_NAME_LENGTH))
}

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
          <strong class="mono">{tool === null ? 'The whole list' : toolLabel(tool)}</strong>
          <FitPills targets={targets} verdicts={verdicts} />
        </li>
      ))}
    </ul>
  )
}
