import type { Child } from 'hono/jsx'
import { visible } from '../../../lib/base/text.ts'
import { countFindings } from '../../../lib/format/findings.ts'
import { headline, serverFacts } from '../../../lib/format/overview.ts'
import type { ProbeResult } from '../../../lib/model/compliance.ts'
import type { Finding } from '../../../lib/model/finding.ts'
import type { Report } from '../../../lib/model/report.ts'
import type { Front } from '../advice.ts'
import { Card, Facts, type View } from './basics.tsx'
import { ComplianceCard, probeAnchor } from './compliance.tsx'
import { FindingList, type FindingListProps } from './findings.tsx'
import { listedTools, ToolsCard } from './tool-list.tsx'

/** The groups of findings before the fold. They take about two screens of a phone. */
const UNFOLDED_FINDINGS = 4

function Verdict({ report, actions }: { report: Report; actions: Child }): View {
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
        {actions}
      </div>
    </section>
  )
}

export function FindingsCard({ id, ...list }: FindingListProps & { id?: string }): View {
  return (
    <Card id={id} title="Findings" aside={countFindings(list.findings)}>
      <FindingList {...list} />
    </Card>
  )
}

/** A probe that repeats another rule's finding adds none of its own, so that finding is known by its message. */
function probeLink({ code, message }: Finding, probes: ProbeResult[]): View | undefined {
  const probe = probes.find(
    (result) => code === `compliance/${result.id}` || (result.status === 'fail' && result.message === message),
  )
  return probe && <a href={`#${probeAnchor(probe)}`}>See the request and the answer</a>
}

interface Section {
  label: string
  id: string
  view: View
}

function sectionsOf(report: Report, standalone: boolean): Section[] {
  const { findings, categories, entries } = report
  // Only the command can start a stdio server, so advice about one keeps its flags.
  const front: Front = standalone || entries.endpoint.startsWith('stdio:') ? 'command' : 'form'
  const compliance = categories.isReachable ? report.compliance : undefined
  const tools = listedTools(report)
  const hrefs = new Map(tools.map(({ name, anchor }) => [name, `#${anchor}`]))
  const facts = serverFacts(report).filter(([label]) => label !== 'Compliance')
  const probes = compliance && {
    label: 'Probes',
    id: 'probes',
    view: <ComplianceCard compliance={compliance} front={front} />,
  }
  const failsProbe = compliance?.state === 'up' && compliance.summary.fail > 0
  const sections = [
    failsProbe && probes,
    {
      label: 'Findings',
      id: 'findings',
      view: (
        <FindingsCard
          id="findings"
          findings={findings}
          unfolded={UNFOLDED_FINDINGS}
          front={front}
          ruleLinks={!standalone}
          toolHref={(name) => hrefs.get(name)}
          actions={(finding) => probeLink(finding, compliance?.results ?? [])}
        />
      ),
    },
    facts.length > 0 && {
      label: 'Server',
      id: 'server',
      view: (
        <Card id="server" title="Server">
          <Facts facts={facts.map(([label, text]) => [label === 'Server' ? 'Name' : label, visible(text)])} />
        </Card>
      ),
    },
    tools.length > 0 && {
      label: 'Tools',
      id: 'tools',
      view: <ToolsCard report={report} tools={tools} front={front} />,
    },
    !failsProbe && probes,
  ]
  return sections.flatMap((section) => section || [])
}

interface ReportProps {
  report: Report
  /** The buttons beside the verdict. "Download JSON", when absent. */
  actions?: Child
  /** For a file that the command wrote: it has no instance to link to, and its advice names flags. */
  standalone?: boolean
  /** The link to the page's monitor form. */
  monitorHref?: string
}

/** What is wrong comes first. It reads without a script, and `enableReport` adds the filter. A page holds one at most. */
export function ReportView({ report, actions, standalone = false, monitorHref }: ReportProps): View {
  const sections = sectionsOf(report, standalone)
  const download = !standalone && (
    <button type="button" class="small" data-download>
      Download JSON
    </button>
  )
  return (
    // The key keeps one report's folds and filter from staying on in the next.
    <div class="report stack" key={`${report.entries.timestamp} ${report.entries.endpoint}`}>
      <Verdict report={report} actions={actions ?? download} />
      {sections.length > 1 && (
        <nav class="report-nav" aria-label="In this report">
          {sections.map(({ label, id }) => (
            <a href={`#${id}`}>{label}</a>
          ))}
          {monitorHref && <a href={monitorHref}>Monitor</a>}
        </nav>
      )}
      {sections.map(({ view }) => view)}
    </div>
  )
}
