import { badgen } from 'badgen'
import * as z from 'zod'
import { plural } from '../base/text.ts'
import type { Verdict } from '../model/finding.ts'
import type { State } from '../model/report.ts'
import { checkedHealth } from './health.ts'
import type { MonitorStatus } from './view.ts'

/** shields.io's endpoint format. It holds no text of a server's or a user's. */
export const BadgeSchema = z
  .object({ schemaVersion: z.literal(1), label: z.string(), message: z.string(), color: z.string() })
  .meta({ id: 'Badge' })
export type Badge = z.infer<typeof BadgeSchema>

const GREY = 'lightgrey'
const ORANGE = 'orange'
const COLOURS: Record<Verdict, string> = { pass: 'brightgreen', warn: 'yellow', fail: 'red', unknown: GREY }

/** badgen's names for the colours that shields.io names otherwise. */
const BADGEN_COLOURS: Record<string, string> = { brightgreen: 'green', lightgrey: 'grey' }

function badge(message: string, color: string): Badge {
  return { schemaVersion: 1, label: 'mcp', message, color }
}

export function stateBadge(state: State, verdict: Verdict, tools: number | null): Badge {
  if (state === 'down' || state === 'not-mcp') return badge(state, COLOURS.fail)
  const parts = [state, verdict, ...(state === 'up' && tools !== null ? [plural(tools, 'tool')] : [])]
  return badge(parts.join(' · '), COLOURS[verdict])
}

function lastKnown(status: MonitorStatus, isPublic: boolean): Badge {
  const { state, verdict, tools, downSince, degraded } = status
  if (checkedHealth(status) === 'degraded') return badge(`degraded · ${degraded?.reason}`, ORANGE)
  if (state === null) return badge('unknown', GREY)
  if (downSince !== null) return stateBadge('down', 'fail', null)
  if (state !== 'down' && state !== 'not-mcp') return stateBadge(state, verdict ?? 'unknown', isPublic ? tools : null)
  // Failures below the monitor's threshold are no outage yet, unless the server has never been up.
  return tools === null ? stateBadge(state, 'fail', null) : badge('unknown · retrying', GREY)
}

/** A server that is down or failing stays red. */
function unapproved({ message, color }: Badge): Badge {
  return badge(`changed, not approved · ${message}`, color === COLOURS.fail ? color : ORANGE)
}

export function monitorBadge(status: MonitorStatus, monitor: { public: boolean; paused: boolean }): Badge {
  const last = monitor.paused ? badge('paused', GREY) : lastKnown(status, monitor.public)
  const known = status.approved === false ? unapproved(last) : last
  return status.health === 'stale' && status.stale ? badge(`stale (was ${known.message})`, GREY) : known
}

export function badgeSvg({ label, message, color }: Badge): string {
  return badgen({ label, status: message, color: BADGEN_COLOURS[color] ?? color })
}
