// The words for a monitor's health. The pages' scripts import this file, so it imports no schema.

import type { State } from '../model/state.ts'

export const HEALTHS = ['healthy', 'degraded', 'down', 'paused', 'stale'] as const
export type Health = (typeof HEALTHS)[number]

/** Where several reasons hold, the first is the one that is given. */
export const DEGRADED_REASONS = [
  'not-checked',
  'auth-required',
  'payment-required',
  'blocked',
  'list-failing',
  'prices-unread',
  'flapping',
  'slow',
] as const
export type DegradedReason = (typeof DEGRADED_REASONS)[number]

/** Each reason as a headline. None holds a server's words. */
export const REASON_TITLES: Record<DegradedReason, string> = {
  'not-checked': 'This instance cannot check the server',
  'auth-required': 'The server no longer lets us in',
  'payment-required': 'The server now wants payment to let us in',
  blocked: 'A rate limit or a bot wall stops our checks',
  'list-failing': "One of the server's lists cannot be read",
  'prices-unread': "A paid tool's price cannot be read",
  flapping: 'The server keeps going down and up',
  slow: 'The server is slow',
}

/** The fields of a stored status that decide its health. */
interface Checked {
  state: State | null
  tools: number | null
  downSince: string | null
  problem: string | null
  degraded?: { reason: DegradedReason }
}

/** The health that a monitor's last check left it in. Only the clock and the settings can tell `stale` and `paused`. */
export function checkedHealth({ state, tools, downSince, problem, degraded }: Checked): Health {
  const failed = state !== null && isFailure({ state })
  // An outage stays open while we are turned away or cannot check, but then we do not know the server to be down.
  if (degraded && (downSince === null || !failed || problem !== null)) return 'degraded'
  // Failures below the monitor's threshold are no outage yet, unless the server has never been up.
  if (downSince !== null || (failed && tools === null)) return 'down'
  return state === null ? 'stale' : 'healthy'
}

export function isFailure({ state }: { state: State }): boolean {
  return state === 'down' || state === 'not-mcp'
}

/** How a check counts for uptime. Behind a bot wall we cannot tell, so that check is `unseen` and does not count. */
export function presenceOf(check: { state: State; degraded?: DegradedReason }): 'up' | 'degraded' | 'down' | 'unseen' {
  if (isFailure(check)) return 'down'
  if (check.degraded) return 'degraded'
  return check.state === 'blocked' ? 'unseen' : 'up'
}

/** A health, with the reason in place of `degraded`. The stores count monitors by it. */
export type Condition = Exclude<Health, 'degraded'> | DegradedReason

export function conditionOf(status: Checked): Condition {
  const health = checkedHealth(status)
  return health === 'degraded' ? (status.degraded?.reason as DegradedReason) : health
}

/** The condition that a state implies, where a store holds no other. */
export function usualCondition(state: State | null | undefined): Condition {
  if (!state) return 'stale'
  return isFailure({ state }) ? 'down' : 'healthy'
}

export function isDegraded(condition: Condition): condition is DegradedReason {
  return condition in REASON_TITLES
}

export function healthOf(condition: Condition): Health {
  return isDegraded(condition) ? 'degraded' : condition
}
