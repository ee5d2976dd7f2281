import { visible } from '../../../lib/base/text.ts'
import { headline } from '../../../lib/format/overview.ts'
import { isFailure, REASON_TITLES } from '../../../lib/monitor/health.ts'
import type { StatusPage } from '../monitor-status.ts'
import { durationText } from '../timeline.ts'
import type { Tone } from '../tones.ts'
import { Facts, Time, type View } from './basics.tsx'
import { LatencyChart, UptimeChart } from './charts.tsx'
import { Timeline } from './timeline.tsx'

interface Banner {
  tone: Tone
  word: string
  sentence: string
}

function bannerOf({ status: { health, reason, state, verdict } }: StatusPage): Banner {
  if (health === 'paused') return { tone: 'unknown', word: 'paused', sentence: 'This monitor is paused.' }
  if (reason) return { tone: 'warn', word: 'degraded', sentence: `${REASON_TITLES[reason]}.` }
  if (state === null) return { tone: 'unknown', word: 'unknown', sentence: 'The server has not been checked yet.' }
  if (health === 'stale')
    return { tone: 'unknown', word: 'stale', sentence: 'Checks are overdue, so the state is unknown.' }
  if (health === 'down' && !isFailure({ state })) {
    return { tone: 'fail', word: 'down', sentence: 'The server went down, and has not let us in since.' }
  }
  // As on the badge: failures below the monitor's threshold are no outage yet.
  if (health === 'healthy' && isFailure({ state })) {
    return {
      tone: 'unknown',
      word: 'retrying',
      sentence: 'The last check failed. We try again before we call it down.',
    }
  }
  return { tone: verdict ?? 'unknown', word: state, sentence: headline({ state, verdict: verdict ?? 'unknown' }) }
}

export function StatusHeading({ page }: { page: StatusPage }): View {
  return (
    <>
      <h1>{visible(page.name)}</h1>
      <p class="mono">{visible(page.address)}</p>
    </>
  )
}

export function StatusView({ page }: { page: StatusPage }): View {
  const { tone, word, sentence } = bannerOf(page)
  const { verdict, tools, checkedAt, changedAt, downSince, problem, reason } = page.status
  const degraded = reason ? page.status.degraded : undefined
  return (
    <>
      <section class="card flush">
        <div class={`verdict ${tone}`}>
          <span class="stamp">{word}</span>
          <div>
            <h2>{sentence}</h2>
            {degraded && <p>{visible(degraded.message)}</p>}
            {problem && problem !== degraded?.message && <p>{visible(problem)}</p>}
          </div>
        </div>
        <Facts
          facts={[
            ['Down since', downSince && <Time iso={downSince} />],
            ['Degraded since', degraded && <Time iso={degraded.since} />],
            ['Verdict', verdict],
            ['Tools', tools?.toLocaleString('en-US')],
            ['Last checked', checkedAt && <Time iso={checkedAt} />],
            ['Last changed', changedAt && <Time iso={changedAt} />],
            ['Interval', durationText(page.intervalSeconds, Infinity)],
          ]}
        />
      </section>
      <UptimeChart checks={page.checks} />
      <LatencyChart checks={page.checks} />
      <Timeline entries={page.timeline} />
    </>
  )
}
