import { thousands } from '../../lib/base/text.ts'
import type { PublicMonitor } from '../public-monitor.ts'
import { Layout } from './layout.tsx'
import { Card, Empty, Time, type View } from './parts/basics.tsx'
import { COUNTED, type Counted, MonitorRow, rangeText } from './parts/monitor-list.tsx'

export interface StatusList {
  monitors: PublicMonitor[]
  counts: Record<Counted, number>
  total: number
  /** The monitors on the pages before. */
  start: number
  nextCursor: string | undefined
  at: string
}

function Counts({ counts }: Pick<StatusList, 'counts'>): View {
  return (
    <ul class="counts">
      {(Object.keys(COUNTED) as Counted[]).map((name) => (
        <li class={`count ${counts[name] > 0 ? COUNTED[name].tone : 'none'}`}>
          <strong>{thousands(counts[name])}</strong> {COUNTED[name].label}
        </li>
      ))}
    </ul>
  )
}

export function StatusListPage({ monitors, counts, total, start, nextCursor, at }: StatusList): View {
  return (
    <Layout title="Status" path="/status">
      <div class="hero">
        <h1>Status</h1>
        <p>
          The public monitors of this instance, as of <Time iso={at} />.
        </p>
      </div>
      <div class="stack">
        {total > 0 && <Counts counts={counts} />}
        <Card title="Worst first" aside={rangeText(start, monitors.length, total)}>
          {monitors.length > 0 ? (
            <ul class="items">
              {monitors.map((monitor) => (
                <MonitorRow monitor={monitor} />
              ))}
            </ul>
          ) : (
            <Empty title={total > 0 ? 'No more monitors' : 'No public monitors'}>
              A monitor is listed here once its owner makes it public.
            </Empty>
          )}
        </Card>
        <div class="row">
          {start > 0 && (
            <a class="button" href="/status">
              First page
            </a>
          )}
          {nextCursor && (
            <a class="button" rel="next" href={`/status?${new URLSearchParams({ cursor: nextCursor })}`}>
              Next page
            </a>
          )}
        </div>
      </div>
    </Layout>
  )
}
