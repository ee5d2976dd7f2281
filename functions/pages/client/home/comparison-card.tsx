import { clip, visible } from '../../../../lib/base/text.ts'
import { comparableFromSnapshot } from '../../../../lib/compare/comparable-snapshot.ts'
import { compareSnapshots } from '../../../../lib/compare/compare.ts'
import type { Comparison } from '../../../../lib/compare/types.ts'
import { Facts, timeText, type View } from '../../parts/basics.tsx'
import { ComparisonView } from '../../parts/comparison.tsx'
import { download } from '../dom.ts'
import type { NamedReport, Outcome } from './outcome.ts'

const MAX_NAME_LENGTH = 120

export function nameOf({ file = 'The report made here' }: Pick<NamedReport, 'file'>): string {
  return visible(clip(file, MAX_NAME_LENGTH))
}

function labelOf(named: NamedReport): string {
  return `${nameOf(named)}, ${visible(timeText(named.report.entries.timestamp))}`
}

function comparisonOf(before: NamedReport, after: NamedReport): Comparison {
  return compareSnapshots(comparableFromSnapshot({ ...before.report }), comparableFromSnapshot({ ...after.report }))
}

export function ComparisonCard({ own, other }: { own: NamedReport; other: Required<Outcome>['other'] }): View {
  const [before, after] = other.isBefore ? [other, own] : [own, other]
  const comparison = comparisonOf(before, after)
  const save = (): void =>
    download('mcp-lookout-comparison.json', JSON.stringify(comparison, null, 2), 'application/json')
  return (
    <section class="card stack">
      <h2>What changed</h2>
      <Facts
        facts={[
          ['Before', labelOf(before)],
          ['After', labelOf(after)],
        ]}
      />
      <div class="row">
        <button type="button" class="small" id="swap">
          Swap before and after
        </button>
        <button type="button" class="small" onClick={save}>
          Download the comparison
        </button>
        <button type="button" class="small" id="close-comparison">
          Close
        </button>
      </div>
      <ComparisonView comparison={comparison} />
    </section>
  )
}
