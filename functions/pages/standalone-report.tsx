import type { Child } from 'hono/jsx'
import { clip, visible } from '../../lib/base/text.ts'
import type { Report } from '../../lib/model/report.ts'
import { Time, type View } from './parts/basics.tsx'
import { ReportView } from './parts/report.tsx'

const MAX_TITLE_LENGTH = 80

export function titleOf({ verdict, entries }: Report): string {
  return `${verdict}: ${visible(clip(entries.endpoint, MAX_TITLE_LENGTH))}`
}

interface StandaloneProps {
  heading: string
  report: Report
  /** The link to the report's JSON. A file has none, nor an instance to link to. */
  download?: View
  /** More sentences about the report. */
  children?: Child
}

/** A report for someone who did not run it, as a shared page and an HTML file show it. */
export function StandaloneReport({ heading, report, download, children }: StandaloneProps): View {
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
        <ReportView report={report} actions={download} standalone={!download} />
      </div>
    </div>
  )
}
