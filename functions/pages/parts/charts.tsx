import type { CheckRecord } from '../../../lib/monitor/records.ts'
import { plural } from '../../../lib/text.ts'
import type { Tone } from '../tones.ts'
import { inSlots, medianLatency, PRESENCE, uptimePercent } from '../uptime.ts'
import { Card, Empty, Time, timeText, type View } from './basics.tsx'

const SLOTS = 60
const SLOT_WIDTH = 10
const WIDTH = SLOTS * SLOT_WIDTH
const HEIGHT = 100

function Span({ checks }: { checks: CheckRecord[] }): View {
  return (
    <div class="axis">
      <span>
        {'Since '}
        <Time iso={(checks.at(-1) as CheckRecord).at} />
      </span>
      <span>Latest</span>
    </div>
  )
}

function toneOf(percent: number | undefined): Tone {
  if (percent === undefined) return 'unknown'
  if (percent === 100) return 'pass'
  return percent === 0 ? 'fail' : 'warn'
}

function Slot({ checks, x }: { checks: CheckRecord[] | undefined; x: number }): View {
  const box = { x: x + 1, width: SLOT_WIDTH - 2 }
  if (!checks) return <rect {...box} height={HEIGHT} />
  const states = [...new Set(checks.map(({ state }) => state))].join(', ')
  // An outage is shorter as well as red, for those who cannot tell the colours apart.
  const height = checks.some(({ state }) => PRESENCE[state] === 'down') ? HEIGHT / 2 : HEIGHT
  return (
    <rect {...box} y={HEIGHT - height} height={height} class={toneOf(uptimePercent(checks))}>
      <title>{`${timeText((checks[0] as CheckRecord).at)}: ${states}`}</title>
    </rect>
  )
}

export function UptimeChart({ checks }: { checks: CheckRecord[] }): View {
  const slots = inSlots(checks, SLOTS)
  const percent = uptimePercent(checks)
  const summary = `${percent === undefined ? 'Unknown' : `${percent}%`} over ${plural(checks.length, 'check')}`
  return (
    <Card title="Uptime" aside={checks.length > 0 && summary}>
      {checks.length > 0 ? (
        <div class="inset">
          <svg
            class="uptime"
            role="img"
            aria-label={`Uptime: ${summary}`}
            viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
            preserveAspectRatio="none"
          >
            {Array.from({ length: SLOTS }, (_, index) => (
              <Slot checks={slots[index - SLOTS + slots.length]} x={index * SLOT_WIDTH} />
            ))}
          </svg>
          <Span checks={checks} />
        </div>
      ) : (
        <Empty title="No checks yet">The first one is on its way.</Empty>
      )}
    </Card>
  )
}

/** A line with a gap for each check without a latency. A lone point is a stroke of no length, which shows as a dot. */
function pathOf(checks: CheckRecord[], top: number): string {
  const latencies = checks.map(({ latencyMs }) => latencyMs).reverse()
  const steps = latencies.map((latency, index) => {
    if (latency === null) return ''
    const x = latencies.length > 1 ? (index * WIDTH) / (latencies.length - 1) : WIDTH
    const point = `${x.toFixed(1)} ${(HEIGHT - (latency * HEIGHT) / top).toFixed(1)}`
    return typeof latencies[index - 1] === 'number' ? `L${point}` : `M${point}h0`
  })
  return steps.join('')
}

export function LatencyChart({ checks }: { checks: CheckRecord[] }): View {
  const median = medianLatency(checks)
  const slowest = checks.reduce((most, { latencyMs }) => Math.max(most, latencyMs ?? 0), 0)
  const step = 10 ** Math.max(1, Math.floor(Math.log10(slowest)))
  const top = (Math.floor(slowest / step) + 1) * step
  const summary = `Median ${median} ms, slowest ${slowest} ms`
  return (
    <Card title="Latency" aside={median !== undefined && summary}>
      {median === undefined ? (
        <Empty title="No latency yet">It is measured when the server lets us in.</Empty>
      ) : (
        <div class="inset">
          <div class="axis">{`${top} ms`}</div>
          <svg
            class="latency"
            role="img"
            aria-label={`Latency: ${summary}`}
            viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
            preserveAspectRatio="none"
          >
            <path class="grid" d={`M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}`} />
            <path d={pathOf(checks, top)} />
          </svg>
          <Span checks={checks} />
        </div>
      )}
    </Card>
  )
}
