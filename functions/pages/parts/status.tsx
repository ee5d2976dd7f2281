import { visible } from '../../../lib/base/text.ts'
import { headline } from '../../../lib/format/overview.ts'
import type { StatusPage } from '../monitor-status.ts'
import { durationText } from '../timeline.ts'
import type { Tone } from '../tones.ts'
import { PRESENCE } from '../uptime.ts'
import { Facts, Time, type View } from './basics.tsx'
import { LatencyChart, UptimeChart } from './charts.tsx'
import { Timeline } from './timeline.tsx'

interface Banner {
  tone: Tone
  word: string
  sentence: string
}

function bannerOf({ paused, status: { stale, state, verdict, downSince, tools } }: StatusPage): Banner {
  if (paused) return { tone: 'unknown', word: 'paused', sentence: 'This monitor is paused.' }
  if (stale) return { tone: 'unknown', word: 'stale', sentence: 'Checks are overdue, so the state is unknown.' }
  if (state === null) return { tone: 'unknown', word: 'unknown', sentence: 'The server has not been checked yet.' }
  // As on the badge: failures below the monitor's threshold are no outage yet.
  if (PRESENCE[state] === 'down' && downSince === null && tools !== null) {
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
  const { verdict, tools, checkedAt, downSince, problem } = page.status
  return (
    <>
      <section class="card flush">
        <div class={`verdict ${tone}`}>
          <span class="stamp">{word}</span>
          <div>
            <h2>{sentence}</h2>
            {problem && <p>{visible(problem)}</p>}
          </div>
        </div>
        <Facts
          facts={[
            ['Down since', downSince && <Time iso={downSince} />],
            ['Verdict', verdict],
            ['Tools', tools?.toLocaleString('en-US')],
            ['Last checked', checkedAt && <Time iso={checkedAt} />],
            ['Interval', durationText(page.intervalSeconds)],
          ]}
        />
      </section>
      <UptimeChart checks={page.checks} />
      <LatencyChart checks={page.checks} />
      <Timeline entries={page.timeline} />
    </>
  )
}
