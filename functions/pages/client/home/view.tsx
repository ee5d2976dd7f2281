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

/** Says where a report is from and how old it is, so that nobody takes it for the server's present state. */
function Origin({ outcome: { report, file, subject } }: { outcome: Outcome }): View {
  const made = <Time iso={report.entries.timestamp} />
  return file === undefined ? (
    <p class="notice info">
      This report was made at {made}.
      {!subject && ' Its credentials were not kept. To monitor the server, validate it again with them.'}
    </p>
  ) : (
    <p class="notice info">
      Opened from {nameOf({ file })}, which was made at {made}. Nothing was uploaded.
    </p>
  )
}

export function drawOutcome(outcome: Outcome): void {
  const { report, file, subject, link, other } = outcome
  render(file !== undefined || outcome.isRestored ? <Origin outcome={outcome} /> : '', byId('origin'))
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
