import type { Child } from 'hono/jsx'
import { plural, thousands, visible } from '../../../lib/base/text.ts'
import type { Health } from '../../../lib/monitor/health.ts'
import { UPTIME_DAYS } from '../../../lib/monitor/history/totals.ts'
import type { PublicMonitor } from '../../public-monitor.ts'
import { bannerOf } from '../banner.ts'
import type { Tone } from '../tones.ts'
import { Pill, type View } from './basics.tsx'
import { percentText } from './days.tsx'

/** What a list counts, worst first. */
export const COUNTED = {
  down: { tone: 'fail', label: 'Down' },
  degraded: { tone: 'warn', label: 'Degraded' },
  stale: { tone: 'unknown', label: 'Stale' },
  unapproved: { tone: 'warn', label: 'To approve' },
  healthy: { tone: 'pass', label: 'Healthy' },
  paused: { tone: 'unknown', label: 'Paused' },
} as const satisfies Record<Health | 'unapproved', { tone: Tone; label: string }>

export type Counted = keyof typeof COUNTED

/** "51 to 100 of 300 monitors", or only the total where one page has them all. */
export function rangeText(start: number, shown: number, total: number): string {
  const range = shown > 0 && shown < total ? `${thousands(start + 1)} to ${thousands(start + shown)} of ` : ''
  return range + plural(total, 'monitor')
}

interface RowProps {
  monitor: Pick<PublicMonitor, 'id' | 'name' | 'address' | 'status'>
  /** More for the line of the address, such as tags. */
  children?: Child
}

export function MonitorRow({ monitor: { id, name, address, status }, children }: RowProps): View {
  const { health, state, verdict, approved, uptime, changedAt } = status
  // A healthy monitor may not have seen inside its server, and is then not green.
  const tone = health === 'healthy' && state !== 'up' ? 'unknown' : COUNTED[health].tone
  const isPlain = health === 'paused' || (health === 'down' && state === 'down')
  const saysMore = !isPlain && (tone !== 'pass' || verdict === 'fail')
  return (
    <li class="listed">
      <Pill tone={tone}>{health}</Pill>
      <div>
        <div class="row">
          <a href={`/m/${id}`}>{visible(name)}</a>
          {approved === false && <Pill tone="warn">awaits approval</Pill>}
        </div>
        <div class="row hint">
          <span class="mono">{visible(address)}</span>
          {children}
        </div>
        {saysMore && <p class="hint">{bannerOf(status).sentence}</p>}
      </div>
      <dl>
        <div>
          <dt class="hint">{`Uptime, ${UPTIME_DAYS} days`}</dt>
          <dd>{percentText(uptime)}</dd>
        </div>
        <div>
          <dt class="hint">Last change (UTC)</dt>
          <dd>
            {changedAt ? <time datetime={changedAt}>{changedAt.slice(0, 16).replace('T', ' ')}</time> : 'None seen'}
          </dd>
        </div>
      </dl>
    </li>
  )
}
