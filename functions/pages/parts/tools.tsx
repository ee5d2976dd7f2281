import { stringOrNull } from '../../../lib/base/json/value.ts'
import { clip, plural, visible } from '../../../lib/base/text.ts'
import type { Fit, FitVerdict } from '../../../lib/engine/lint/fit.ts'
import { FIT_LABELS } from '../../../lib/format/fit.ts'
import { type ToolRow, toolRows } from '../../../lib/format/overview.ts'
import { toolSize } from '../../../lib/format/size.ts'
import { mayCharge, unseenPrices } from '../../../lib/format/tried.ts'
import type { Report } from '../../../lib/model/report.ts'
import type { Tone } from '../tones.ts'
import { Card, Pill, Prose, type View } from './basics.tsx'

export const MAX_TOOLS = 300
const MAX_NAME_LENGTH = 160
const MAX_DESCRIPTION_LENGTH = 400

const KIND_TONES: Record<ToolRow['kind'], Tone> = { paid: 'info', free: 'pass', unknown: 'unknown' }

const PRICE_LABELS = { paid: 'paid', free: 'free', unknown: 'price unknown' }
const CALL_LABELS = { paid: 'paid', free: 'answered', unknown: 'not seen' }

function FitPills({ targets, verdicts }: { targets: string[]; verdicts: FitVerdict[] }): View {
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

export function Tools({ report, fit }: { report: Report; fit: Fit }): View | null {
  const { entries, targets = [], coverage } = report
  const rows = toolRows(report)
  if (rows.length === 0) return null
  const descriptions = new Map(entries.tools.map(({ name, description }) => [name, stringOrNull(description)]))
  const fits = new Map(fit.rows.map(({ tool, verdicts }) => [tool, verdicts]))
  const wholeList = fits.get(null)
  const paid = rows.filter(({ kind }) => kind === 'paid').length
  const labels = mayCharge(report) ? PRICE_LABELS : CALL_LABELS
  const hint = unseenPrices(report) ?? coverage.hint
  return (
    <Card title="Tools" aside={`${plural(rows.length, 'tool')}${paid > 0 ? `, ${paid} paid` : ''}`}>
      {wholeList && <FitList fit={{ targets, rows: [{ tool: null, verdicts: wholeList }] }} />}
      <ul class="items">
        {rows.slice(0, MAX_TOOLS).map(({ name, kind, lines, tokens }) => (
          <li>
            <div class="row">
              <strong class="mono">{visible(clip(name, MAX_NAME_LENGTH))}</strong>
              <Pill tone={KIND_TONES[kind]}>{labels[kind]}</Pill>
              <span class="muted">{toolSize(tokens)}</span>
            </div>
            <p class="muted">
              {visible(clip(descriptions.get(name) ?? '', MAX_DESCRIPTION_LENGTH).replace(/[\t\n\r]/g, ' '))}
            </p>
            {lines.map(
              (line) => line !== labels[kind] && <p class={kind === 'paid' ? 'price' : 'hint'}>{visible(line)}</p>,
            )}
            {targets.length > 0 && <FitPills targets={targets} verdicts={fits.get(name) ?? []} />}
          </li>
        ))}
        {rows.length > MAX_TOOLS && (
          <li class="muted">{`The JSON report lists ${plural(rows.length - MAX_TOOLS, 'more tool')}.`}</li>
        )}
        {hint && (
          <li class="hint">
            <Prose text={hint} />
          </li>
        )}
      </ul>
    </Card>
  )
}
