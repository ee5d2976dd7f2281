import { HttpProblem } from './problem.ts'

type Variables = Record<string, unknown>

export interface Settings {
  adminToken: string | undefined
  apiToken: string | undefined
  allowPrivate: boolean
  /** 0 turns the limit off. */
  rateLimitPerMinute: number
  /** Set by `npm start`: only requests for a loopback host, and from no other site's page, are served. */
  localOnly: boolean
}

export function misconfigured(detail: string): HttpProblem {
  return new HttpProblem(500, `This instance is misconfigured: ${detail}`)
}

/** An empty variable counts as unset. */
export function textSetting(variables: Variables, name: string): string | undefined {
  return String(variables[name] ?? '').trim() || undefined
}

export function flagSetting(variables: Variables, name: string, fallback: boolean): boolean {
  const text = textSetting(variables, name)?.toLowerCase()
  if (text === undefined) return fallback
  if (text === 'true' || text === '1') return true
  if (text === 'false' || text === '0') return false
  throw misconfigured(`${name} must be true or false.`)
}

export function countSetting(variables: Variables, name: string, fallback: number): number {
  const text = textSetting(variables, name)
  if (text === undefined) return fallback
  if (!/^\d+$/.test(text)) throw misconfigured(`${name} must be a whole number, 0 or more.`)
  return Number(text)
}

export function readSettings(variables: Variables): Settings {
  return {
    adminToken: textSetting(variables, 'ADMIN_TOKEN'),
    apiToken: textSetting(variables, 'API_TOKEN'),
    allowPrivate: flagSetting(variables, 'ALLOW_PRIVATE_TARGETS', false),
    rateLimitPerMinute: countSetting(variables, 'RATE_LIMIT_PER_MINUTE', 30),
    localOnly: flagSetting(variables, 'LOCAL_ONLY', false),
  }
}
