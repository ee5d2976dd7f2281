// The words for a monitor's health. The pages' scripts import this file, so it imports no schema.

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
