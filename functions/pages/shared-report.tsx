import type { SharedReport } from '../../lib/monitor/share/shared-reports.ts'
import { assetUrl } from './assets.ts'
import { Layout } from './layout.tsx'
import type { View } from './parts/basics.tsx'
import { Time } from './parts/basics.tsx'
import { REPORT_FILE_NAME } from './report-file-name.ts'
import { StandaloneReport, titleOf } from './standalone-report.tsx'

export function SharedReportPage({ id, report, expiresAt }: SharedReport & { id: string }): View {
  // The script is not the layout's, which would tell a reader without JavaScript that the page needs it.
  const head = (
    <>
      <meta name="robots" content="noindex, nofollow" />
      <script defer src={assetUrl('report.js')} />
    </>
  )
  const download = (
    <a class="button small" href={`/v1/reports/${id}`} download={REPORT_FILE_NAME}>
      Download JSON
    </a>
  )
  return (
    <Layout title={titleOf(report)} head={head}>
      <StandaloneReport heading="Shared report" report={report} download={download}>
        {' This link expires at '}
        <Time iso={expiresAt} />.
      </StandaloneReport>
    </Layout>
  )
}
