import { plural } from '../../../lib/base/text.ts'
import type { Comparison } from '../../../lib/compare/types.ts'
import { comparisonSummary } from '../../../lib/format/comparison.ts'
import { changeItem } from '../timeline.ts'
import { Paragraph, type View } from './basics.tsx'

/** The most changes to show. More would make the page slow. */
const MAX_CHANGES = 300

import { ChangeItem } from './timeline.tsx'

export function ComparisonView({ comparison }: { comparison: Comparison }): View {
  const { changes, findings } = comparison
  const more = changes.length - MAX_CHANGES
  return (
    <>
      <strong>{comparisonSummary(comparison)}</strong>
      {changes.slice(0, MAX_CHANGES).map((change) => (
        <ChangeItem item={changeItem(change)} />
      ))}
      {more > 0 && <p class="muted">{`And ${plural(more, 'more change')}, none of them worse.`}</p>}
      {findings.map(({ message }) => (
        <Paragraph text={message} tone="muted" />
      ))}
    </>
  )
}
