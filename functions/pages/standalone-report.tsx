import type { Child } from 'hono/jsx'
import { clip, visible } from '../../lib/base/text.ts'
import type { Report } from '../../lib/model/report.ts'
import { Time, type View } from './parts/basics.tsx'
import { ReportView } from './parts/report.tsx'

const MAX_TITLE_LENGTH = 80

export function titleOf({ verdict, entries }: Report): string {
  return `${verdict}: ${visible(clip(entries.endpoint, MAX_TITLE_LENGTH))}`
}

/** A report for someone who did not run it, as a shared page and an HTML file show it. */
export function StandaloneReport(props: { heading: string; report: Report; children?: Child }): View {
  const { heading, report, children } = props
  return (
    <div class="narrow stack standalone">
      <header>
        <h1>{heading}</h1>
        <p class="muted">
          Made at <Time iso={report.entries.timestamp} />, so the server may have changed since. Secrets are shown as
          ***.
          {children}
        </p>
      </header>
      <div id="report" class="stack">
        <ReportView report={report} />
      </div>
    </div>
  )
}
