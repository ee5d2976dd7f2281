import { render } from 'hono/jsx/dom'
import type { Report } from '../../../../lib/model/report.ts'
import { Time, type View } from '../../parts/basics.tsx'
import { ReportView } from '../../parts/report.tsx'
import { offerMonitor } from '../create-monitor.tsx'
import { byId } from '../dom.ts'
import { ComparisonCard, nameOf } from './comparison-card.tsx'
import type { Outcome } from './outcome.ts'
import { LinkCard } from './share-cards.tsx'

const PARTS = ['welcome', 'progress', 'outcome'] as const

let drawn: Report | undefined

export function showPart(part: (typeof PARTS)[number]): void {
  for (const id of PARTS) byId(id).hidden = id !== part
  byId('about-report').hidden = part !== 'outcome'
}

function Actions({ canShare }: { canShare: boolean }): View {
  return (
    <span class="row">
      {canShare && (
        <button type="button" class="small" id="share">
          Share
        </button>
      )}
      <button type="button" class="small" id="compare-saved">
        Compare with a file
      </button>
      <button type="button" class="small" data-download>
        Download JSON
      </button>
    </span>
  )
}

/** Says where a report is from, unless it was made just now. */
function Origin({ outcome: { report, file, subject } }: { outcome: Outcome }): View | null {
  if (subject) return null
  return (
    <p class="notice info">
      {file === undefined ? 'Made at ' : `Opened from ${nameOf({ file })}, which was made at `}
      <Time iso={report.entries.timestamp} />
      {file === undefined
        ? '. Its credentials were not kept. To monitor the server, validate it again with them.'
        : '. Nothing was uploaded.'}
    </p>
  )
}

export function drawOutcome(outcome: Outcome): void {
  const { report, file, subject, link, other } = outcome
  render(<Origin outcome={outcome} />, byId('origin'))
  render(link ? <LinkCard link={link} /> : '', byId('sharing'))
  render(other ? <ComparisonCard own={{ report, file }} other={other} /> : '', byId('comparing'))
  byId('share-error').replaceChildren()
  // Drawing the same report again would fold what its reader has unfolded.
  if (report !== drawn) {
    const actions = <Actions canShare={file === undefined} />
    render(<ReportView report={report} actions={actions} monitorHref={subject && '#monitor-form'} />, byId('report'))
    drawn = report
    if (subject) offerMonitor(subject, report)
    else byId('monitor-form').hidden = true
    byId('outcome').classList.toggle('with-sidebar', subject !== undefined)
  }
  showPart('outcome')
}
