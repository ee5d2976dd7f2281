import { plural, thousands } from '../../../lib/base/text.ts'
import { DAY_MS } from '../../../lib/base/time.ts'
import type { Day } from '../../../lib/monitor/history/schemas.ts'
import { dayOf, uptimeOf } from '../../../lib/monitor/history/totals.ts'
import type { Tone } from '../tones.ts'
import { DAYS_SHOWN } from '../uptime.ts'
import { Card, type View } from './basics.tsx'

const PITCH = 10
const BAR = 8
const HEIGHT = 100
/** A day with less uptime than this, in percent, and with an outage, is red. */
const BAD_DAY = 95

export function percentText(percent: number | null): string {
  return percent === null ? 'Unknown' : `${percent}%`
}

function toneOf(day: Day): Tone {
  const percent = uptimeOf([day])
  if (percent === null) return 'unknown'
  if (percent === 100) return 'pass'
  return day.down > 0 && percent < BAD_DAY ? 'fail' : 'warn'
}

/** A worse day is shorter as well, for those who cannot tell the colours apart. */
const HEIGHTS: Partial<Record<Tone, number>> = { warn: 75, fail: 50 }

function Bar({ day, index }: { day: Day | undefined; index: number }): View {
  const box = { x: index * PITCH, width: BAR }
  if (!day) return <rect {...box} height={HEIGHT} class="blank" />
  const height = HEIGHTS[toneOf(day)] ?? HEIGHT
  return (
    <rect {...box} y={HEIGHT - height} height={height} class={toneOf(day)}>
      <title>{`${day.date}: ${percentText(uptimeOf([day]))} over ${plural(day.checks, 'check')}`}</title>
    </rect>
  )
}

function DayTable({ days }: { days: Day[] }): View {
  const ms = (value: number | null): string => (value === null ? '–' : thousands(Math.round(value)))
  return (
    <table class="figures">
      <thead>
        <tr>
          {['Day', 'Uptime', 'Checks', 'Median ms', '95% ms'].map((heading) => (
            <th scope="col">{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {days.toReversed().map((day) => (
          <tr>
            <th scope="row">{day.date}</th>
            {[percentText(uptimeOf([day])), thousands(day.checks), ms(day.p50Ms), ms(day.p95Ms)].map((figure) => (
              <td>{figure}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** `days` holds only the days with a check, oldest first. The others are blank, and count neither way. */
export function DaysChart({ days }: { days: Day[] }): View {
  const byNumber = new Map(days.map((day) => [dayOf(Date.parse(day.date)), day]))
  const first = Math.max(dayOf(Date.now()), ...byNumber.keys()) - DAYS_SHOWN + 1
  const summary = `${percentText(uptimeOf(days))} over ${plural(days.length, 'day')} with checks`
  return (
    <Card title={`Uptime in ${DAYS_SHOWN} days`} aside={summary}>
      <div class="inset">
        <svg
          class="days"
          role="img"
          aria-label={`Last ${DAYS_SHOWN} days: ${summary}`}
          viewBox={`0 0 ${DAYS_SHOWN * PITCH - (PITCH - BAR)} ${HEIGHT}`}
          preserveAspectRatio="none"
        >
          {Array.from({ length: DAYS_SHOWN }, (_, index) => (
            <Bar day={byNumber.get(first + index)} index={index} />
          ))}
        </svg>
        <div class="axis">
          <span>{new Date(first * DAY_MS).toISOString().slice(0, 10)}</span>
          <span>Today (UTC)</span>
        </div>
      </div>
      {days.length > 0 && (
        <details id="day-by-day" class="disclosure">
          <summary>Day by day</summary>
          <div class="stack">
            <DayTable days={days} />
          </div>
        </details>
      )}
    </Card>
  )
}
