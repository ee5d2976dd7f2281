import { listSome, plural, quote, visible } from '../../../lib/base/text.ts'
import { adviceFor } from '../advice.ts'
import { bannerOf } from '../banner.ts'
import type { StatusPage } from '../monitor-status.ts'
import { durationText } from '../timeline.ts'
import { LABELS } from '../wording.ts'
import { Facts, Time, type View } from './basics.tsx'
import { LatencyChart, UptimeChart } from './charts.tsx'
import { DaysChart } from './days.tsx'
import { Timeline } from './timeline.tsx'

const MAX_NAMED = 20

function StatusHeading({ page }: { page: StatusPage }): View {
  return (
    <>
      <h1>{visible(page.name)}</h1>
      <p class="mono">{visible(page.address)}</p>
    </>
  )
}

function UnwatchedPrices({ names }: { names: string[] }): View {
  const some = listSome(
    names.map((name) => quote(name)),
    MAX_NAMED,
  )
  return (
    <section class="card stack">
      <h2>Prices that are not watched</h2>
      <p>{visible(`The monitor does not call ${plural(names.length, 'tool')} that may be paid: ${some}.`)}</p>
      <p class="hint">
        {`A new price or payee there goes unnoticed. If a tool is safe to call without payment, the instance's admin can name it under "${LABELS.probeTools}" in the monitor's settings.`}
      </p>
    </section>
  )
}

function StatusView({ page }: { page: StatusPage }): View {
  const { tone, word, sentence } = bannerOf(page.status)
  const { verdict, tools, checkedAt, changedAt, downSince, problem, reason } = page.status
  const { approved, approvedAt, unwatchedPrices } = page.status
  const degraded = reason ? page.status.degraded : undefined
  return (
    <>
      <section class="card flush">
        <div class={`verdict ${tone}`}>
          <span class="stamp">{word}</span>
          <div>
            <h2>{sentence}</h2>
            {approved === false && <p>The server's present version has not been approved.</p>}
            {degraded && <p>{visible(adviceFor('monitor', degraded.message))}</p>}
            {problem && problem !== degraded?.message && <p>{visible(adviceFor('monitor', problem))}</p>}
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
            ['Approved', approved && approvedAt && <Time iso={approvedAt} />],
            ['Interval', durationText(page.intervalSeconds, Infinity)],
          ]}
        />
      </section>
      {unwatchedPrices.length > 0 && <UnwatchedPrices names={unwatchedPrices} />}
    </>
  )
}

function Charts({ page: { days, checks } }: { page: StatusPage }): View {
  return (
    <>
      <DaysChart days={days} />
      <UptimeChart checks={checks} />
      <LatencyChart checks={checks} />
    </>
  )
}

/** The parts of a monitor's page that the public may see too, by the id of the element that holds each. */
export const STATUS_PARTS = {
  heading: StatusHeading,
  status: StatusView,
  charts: Charts,
  timeline: ({ page }) => <Timeline entries={page.timeline} />,
} satisfies Record<string, (props: { page: StatusPage }) => View>
