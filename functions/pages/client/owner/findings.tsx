import { countFindings } from '../../../../lib/format/findings.ts'
import { toolsTried } from '../../../../lib/format/tried.ts'
import type { Report } from '../../../../lib/model/report.ts'
import { Card, timeText, type View } from '../../parts/basics.tsx'
import { FindingList } from '../../parts/findings.tsx'

/** The findings of the stored snapshot, which are those behind the verdict while the server is up. */
export function StoredFindings({ report, isOutdated }: { report: Report; isOutdated: boolean }): View {
  const { findings, entries, state } = report
  const tried = state === 'up' ? toolsTried(report) : 'We could not look inside the server.'
  return (
    <Card title="Findings" aside={countFindings(findings)}>
      <p class="inset hint">{`From the snapshot of ${timeText(entries.timestamp)}. ${tried}`}</p>
      {isOutdated && (
        <p class="inset">
          The last check found the server in another state, so these are not behind its verdict. "Check now" shows what
          is.
        </p>
      )}
      <FindingList findings={findings} front="monitor" />
    </Card>
  )
}
