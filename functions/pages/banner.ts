import { headline } from '../../lib/format/overview.ts'
import { isFailure, REASON_TITLES } from '../../lib/monitor/health.ts'
import type { MonitorStatus } from '../../lib/monitor/view.ts'
import type { Tone } from './tones.ts'

/** A monitor's status in one word and one sentence. Neither holds a server's words. */
export interface Banner {
  tone: Tone
  word: string
  sentence: string
}

type Shown = Pick<MonitorStatus, 'health' | 'reason' | 'state' | 'verdict' | 'approved'>

export function bannerOf({ health, reason, state, verdict, approved }: Shown): Banner {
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
    const sentence = 'The last check failed. We try again before we call it down.'
    return { tone: 'unknown', word: 'retrying', sentence }
  }
  const sentence = headline({ state, verdict: verdict ?? 'unknown' })
  if (approved === false && verdict !== 'fail' && !isFailure({ state }))
    return { tone: 'warn', word: 'changed', sentence }
  return { tone: verdict ?? 'unknown', word: state, sentence }
}
