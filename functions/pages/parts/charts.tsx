import type { Child } from 'hono/jsx'
import { plural } from '../../../lib/base/text.ts'
import { isFailure, presenceOf } from '../../../lib/monitor/health.ts'
import type { CheckRecord } from '../../../lib/monitor/records.ts'
import type { Tone } from '../tones.ts'
import { inSlots, medianLatency, uptimePercent } from '../uptime.ts'
import { Card, Empty, Time, timeText, type View } from './basics.tsx'

const MAX_SLOTS = 60
const SLOT_GAP = 2
const WIDTH = 600
const HEIGHT = 100

type ChartProps = { kind: string; label: string; checks: CheckRecord[]; top?: string; children: Child }

function Chart({ kind, label, checks, top, children }: ChartProps): View {
  return (
    <div class="inset">
      {top && <div class="axis">{top}</div>}
      <svg class={kind} role="img" aria-label={label} viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none">
        {children}
      </svg>
      <div class="axis">
        <span>
          {'Since '}
          <Time iso={(checks.at(-1) as CheckRecord).at} />
        </span>
        <span>Latest</span>
      </div>
    </div>
  )
}

function toneOf(checks: CheckRecord[]): Tone {
  const percent = uptimePercent(checks)
  if (percent === undefined) return 'unknown'
  if (percent === 100) return 'pass'
  return percent === 0 && checks.some(isFailure) ? 'fail' : 'warn'
}

function Slot({ checks, index, count }: { checks: CheckRecord[]; index: number; count: number }): View {
  const pitch = (WIDTH + SLOT_GAP) / count
  const box = { x: (index * pitch).toFixed(1), width: (pitch - SLOT_GAP).toFixed(1) }
  const wordFor = (check: CheckRecord): string =>
    presenceOf(check) === 'degraded' ? `degraded (${check.degraded})` : check.state
  const states = [...new Set(checks.map(wordFor))].join(', ')
  // An outage is shorter as well as red, for those who cannot tell the colours apart.
  const height = HEIGHT * (checks.some(isFailure) ? 0.5 : checks.some(({ degraded }) => degraded) ? 0.75 : 1)
  return (
    <rect {...box} y={HEIGHT - height} height={height} class={toneOf(checks)}>
      <title>{`${timeText((checks[0] as CheckRecord).at)}: ${states}`}</title>
    </rect>
  )
}

export function UptimeChart({ checks }: { checks: CheckRecord[] }): View {
  const slots = inSlots(checks, MAX_SLOTS)
  const percent = uptimePercent(checks)
  const summary = `${percent === undefined ? 'Unknown' : `${percent}%`} over ${plural(checks.length, 'check')}`
  return (
    <Card title="Latest checks" aside={checks.length > 0 && summary}>
      {checks.length > 0 ? (
        <Chart kind="uptime" label={`Uptime: ${summary}`} checks={checks}>
          {slots.map((slot, index) => (
            <Slot checks={slot} index={index} count={slots.length} />
          ))}
        </Chart>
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
    const x = ((index + 0.5) * WIDTH) / latencies.length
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
        <Chart kind="latency" label={`Latency: ${summary}`} checks={checks} top={`${top} ms`}>
          <path class="grid" d={`M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}`} />
          <path d={pathOf(checks, top)} class={checks.length > 1 ? undefined : 'lone'} />
        </Chart>
      )}
    </Card>
  )
}
