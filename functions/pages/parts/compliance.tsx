import { plural } from '../../../lib/base/text.ts'
import { credentialNote, probesThatRan, requestLines, responseLines } from '../../../lib/format/compliance.ts'
import { complianceSummary } from '../../../lib/format/overview.ts'
import type { Compliance, ProbeResult, ProbeStatus } from '../../../lib/model/compliance.ts'
import { adviceFor, type Front } from '../advice.ts'
import type { Tone } from '../tones.ts'
import { Card, Fold, Paragraph, Pill, Prose, Snippet, SourceLink, type View } from './basics.tsx'

const BEST_FIRST: ProbeStatus[] = ['pass', 'skip', 'warn', 'fail']
/** More probes than this would push the findings off a phone's second screen. */
const MAX_UNFOLDED = 2

const toneOf = (status: ProbeStatus): Tone => (status === 'skip' ? 'unknown' : status)

const byRank = (a: ProbeResult, b: ProbeResult): number => BEST_FIRST.indexOf(a.status) - BEST_FIRST.indexOf(b.status)

export const probeAnchor = ({ id }: ProbeResult): string => `probe-${id}`

function Probe({ result, front }: { result: ProbeResult; front: Front }): View {
  return (
    <details class="disclosure probe" id={probeAnchor(result)}>
      <summary>
        <Pill tone={toneOf(result.status)}>{result.status}</Pill>
        <span class="row">
          <span>{result.label}</span>
          <code class="muted">{result.id}</code>
        </span>
      </summary>
      <div class="stack">
        <Paragraph text={adviceFor(front, result.message)} />
        <p class="muted">
          <Prose text={result.rationale} /> <SourceLink href={result.spec}>Specification</SourceLink>
        </p>
        {result.status !== 'skip' && (
          <>
            <Snippet label="Request" text={requestLines(result).join('\n')} />
            <Snippet label="Response" text={responseLines(result).join('\n')} />
            <Snippet label="curl" text={result.curl} copy />
            <Paragraph text={credentialNote(result)} tone="muted" />
          </>
        )}
      </div>
    </details>
  )
}

function Tally({ results }: { results: ProbeResult[] }): View {
  return (
    <div class="tally" aria-hidden="true">
      {results.toSorted(byRank).map(({ status }) => (
        <span class={toneOf(status)} />
      ))}
    </div>
  )
}

/** The worst probes, and the others folded. Of a server that did not let us in, only the attempt. */
export function ComplianceCard({ compliance, front }: { compliance: Compliance; front: Front }): View {
  const results = probesThatRan(compliance).toSorted((a, b) => byRank(b, a))
  const isUp = compliance.state === 'up'
  const misses = results.filter(({ status }) => status === 'fail' || status === 'warn')
  const folded = results.slice(Math.min(misses.length, MAX_UNFOLDED))
  const probes = (some: ProbeResult[]): View[] => some.map((result) => <Probe result={result} front={front} />)
  const failed = folded.filter(({ status }) => status === 'fail').length
  const label = plural(folded.length, folded.length < results.length ? 'more probe' : 'probe')
  return (
    <Card id="probes" title="Compliance" aside={isUp ? complianceSummary(compliance) : 'No other probe could run'}>
      {isUp && <Tally results={results} />}
      {probes(results.slice(0, results.length - folded.length))}
      {folded.length > 0 && <Fold label={failed > 0 ? `${label}, ${failed} failed` : label}>{probes(folded)}</Fold>}
    </Card>
  )
}
