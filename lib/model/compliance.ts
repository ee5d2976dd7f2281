import type { Finding } from './finding.ts'
import type { State } from './state.ts'

/** `skip` is a probe whose request was held back, since it can harm a server and nobody asked for it. */
export const PROBE_STATUSES = ['pass', 'warn', 'fail', 'skip'] as const
export type ProbeStatus = (typeof PROBE_STATUSES)[number]
export type Suite = 'core' | 'full'

/** A request as it was sent, with credentials masked and a long body cut. */
export interface ShownRequest {
  method: string
  url: string
  headers: Record<string, string>
  body: string | null
}

export interface ShownResponse {
  status: number
  headers: Record<string, string>
  body: string
}

export interface ProbeResult {
  id: string
  label: string
  status: ProbeStatus
  message: string
  rationale: string
  /** A link to the section of the specification, in the revision that the server negotiated. */
  spec: string
  /** The handshake, for a probe that needed no request of its own. */
  request: ShownRequest
  /** Null if no answer came. */
  response: ShownResponse | null
  latencyMs: number
  /** Repeats the request in a POSIX shell, after a handshake where a session is needed. */
  curl: string
  /** Why a `warn` is no fault of this server's own code. Such a result adds only an `info` finding to a report. */
  excuse?: 'unverified' | 'sdk-default'
}

export interface Compliance {
  /** With its credentials masked. */
  endpoint: string
  suite: Suite
  state: State
  results: ProbeResult[]
  /** A result that version 0.1.0 saved has no `skip`. */
  summary: { pass: number; warn: number; fail: number; skip?: number; total: number }
  startedAt: string
  finishedAt: string
  /** Warnings of misspelt options. Absent when there are none. */
  findings?: Finding[]
}
