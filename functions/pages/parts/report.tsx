import { visible } from '../../../lib/base/text.ts'
import { countFindings } from '../../../lib/format/findings.ts'
import { headline, serverFacts } from '../../../lib/format/overview.ts'
import { fitOf } from '../../../lib/format/report-fit.ts'
import type { Finding } from '../../../lib/model/finding.ts'
import type { Report } from '../../../lib/model/report.ts'
import { Card, Facts, type View } from './basics.tsx'
import { ComplianceCard } from './compliance.tsx'
import { FindingList } from './findings.tsx'
import { Tools } from './tools.tsx'

function Verdict({ report }: { report: Report }): View {
  return (
    <section class="card flush">
      <div class={`verdict ${report.verdict}`}>
        <span class="stamp">{report.verdict}</span>
        <div>
          <h2>
            <span class="unseen">{`Verdict: ${report.verdict}. `}</span>
            {headline(report)}
          </h2>
          <p class="mono">{visible(report.entries.endpoint)}</p>
        </div>
        <button type="button" class="small" data-download>
          Download JSON
        </button>
      </div>
      <Facts facts={serverFacts(report).map(([label, text]) => [label, visible(text)])} />
    </section>
  )
}

export function FindingsCard({ findings }: { findings: Finding[] }): View {
  return (
    <Card title="Findings" aside={countFindings(findings)}>
      <FindingList findings={findings} />
    </Card>
  )
}

export function ReportView({ report }: { report: Report }): View {
  return (
    <>
      <Verdict report={report} />
      <FindingsCard findings={report.findings} />
      <Tools report={report} fit={fitOf(report)} />
      {report.compliance && <ComplianceCard compliance={report.compliance} />}
    </>
  )
}
