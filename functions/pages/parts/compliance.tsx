import { requestLines, responseLines } from '../../../lib/format/compliance.ts'
import { STATE_SENTENCES, summaryOf } from '../../../lib/format/overview.ts'
import type { Compliance, ProbeResult, ProbeStatus } from '../../../lib/model/compliance.ts'
import type { Tone } from '../tones.ts'
import { Card, Paragraph, Pill, Prose, Snippet, SourceLink, type View } from './basics.tsx'

const BEST_FIRST: ProbeStatus[] = ['pass', 'skip', 'warn', 'fail']

const toneOf = (status: ProbeStatus): Tone => (status === 'skip' ? 'unknown' : status)

const byRank = (a: ProbeResult, b: ProbeResult): number => BEST_FIRST.indexOf(a.status) - BEST_FIRST.indexOf(b.status)

function Probe({ result }: { result: ProbeResult }): View {
  return (
    <details class="disclosure">
      <summary>
        <Pill tone={toneOf(result.status)}>{result.status}</Pill>
        <span class="row">
          <span>{result.label}</span>
          <code class="muted">{result.id}</code>
        </span>
      </summary>
      <div class="stack">
        <Paragraph text={result.message} />
        <p class="muted">
          <Prose text={result.rationale} /> <SourceLink href={result.spec}>Specification</SourceLink>
        </p>
        {result.status !== 'skip' && (
          <>
            <Snippet label="Request" text={requestLines(result).join('\n')} />
            <Snippet label="Response" text={responseLines(result).join('\n')} />
            <Snippet label="curl" text={result.curl} copy />
          </>
        )}
      </div>
    </details>
  )
}

export function ComplianceCard({ compliance }: { compliance: Compliance }): View {
  const { results, state } = compliance
  const worstFirst = results.toSorted((a, b) => byRank(b, a))
  return (
    <Card title="Compliance" aside={summaryOf(compliance)}>
      <div class="tally" aria-hidden="true">
        {results.toSorted(byRank).map(({ status }) => (
          <span class={toneOf(status)} />
        ))}
      </div>
      {state !== 'up' && <p class="inset muted">{STATE_SENTENCES[state]}</p>}
      {worstFirst.map((result) => (
        <Probe result={result} />
      ))}
    </Card>
  )
}
