import { thousands } from '../../../lib/base/text.ts'
import type { Fit, FitVerdict } from '../../../lib/engine/lint/fit.ts'
import { FIT_LABELS } from '../../../lib/format/fit.ts'
import { Pill, type View } from './basics.tsx'
import { FitList } from './tools.tsx'

const MAX_TOOLS = 300
const VERDICTS = ['fail', 'warn', 'pass'] as const
const HEADINGS: Record<FitVerdict, string> = { fail: 'Error', warn: 'Warning', pass: 'Ok' }

export interface FitSummary {
  /** For each target, its worst verdict, and how many tools have each. */
  tallies: { target: string; worst: FitVerdict; tools: Record<FitVerdict, number> }[]
  /** The rows that are listed. */
  listed: Fit
  isCut: boolean
}

/** Counts the verdicts, and shortens a very long table to the tools that do not fit. */
export function summariseFit({ targets, rows }: Fit): FitSummary {
  const tallies = targets.map((target, column) => {
    const tools = { fail: 0, warn: 0, pass: 0 }
    for (const { tool, verdicts } of rows) if (tool !== null) tools[verdicts[column] as FitVerdict]++
    const worst = VERDICTS.find((verdict) => rows.some(({ verdicts }) => verdicts[column] === verdict)) ?? 'pass'
    return { target, worst, tools }
  })
  const isCut = rows.length > MAX_TOOLS
  const misfits = rows.filter(({ verdicts }) => verdicts.some((verdict) => verdict !== 'pass'))
  return { tallies, listed: { targets, rows: isCut ? misfits.slice(0, MAX_TOOLS) : rows }, isCut }
}

function Tallies({ tallies }: Pick<FitSummary, 'tallies'>): View {
  return (
    <table class="fit-table">
      <caption class="unseen">Tools by verdict, for each target</caption>
      <thead class="hint">
        <tr>
          <th scope="col">Target</th>
          <th scope="col">Verdict</th>
          {VERDICTS.map((verdict) => (
            <th scope="col">{HEADINGS[verdict]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {tallies.map(({ target, worst, tools }) => (
          <tr>
            <th scope="row">{target}</th>
            <td>
              <Pill tone={worst}>{FIT_LABELS[worst]}</Pill>
            </td>
            {VERDICTS.map((verdict) => (
              <td class={tools[verdict] === 0 ? 'muted' : undefined}>{thousands(tools[verdict])}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** A row for each target that objects, so that its height does not grow with the list of tools. */
export function FitTable({ fit: { tallies, listed, isCut } }: { fit: FitSummary }): View {
  const objecting = tallies.filter(({ worst }) => worst !== 'pass')
  const accepting = tallies.flatMap(({ target, worst }) => (worst === 'pass' ? target : []))
  return (
    <>
      {objecting.length > 0 && <Tallies tallies={objecting} />}
      {accepting.length > 0 && (
        <p class="fit-all">
          <Pill tone="pass">{FIT_LABELS.pass}</Pill> {accepting.join(', ')}
        </p>
      )}
      {listed.rows.length > 0 && (
        <details class="disclosure fit-each">
          <summary>{isCut ? `The tools that do not fit, up to ${MAX_TOOLS}` : 'Each tool against each target'}</summary>
          <FitList fit={listed} />
        </details>
      )}
    </>
  )
}
