export const STATES = ['up', 'auth-required', 'payment-required', 'blocked', 'not-mcp', 'down'] as const
export type State = (typeof STATES)[number]
