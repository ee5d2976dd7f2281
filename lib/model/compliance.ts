import type { State } from './state.ts'

export type ProbeStatus = 'pass' | 'warn' | 'fail'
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
  summary: Record<ProbeStatus | 'total', number>
  startedAt: string
  finishedAt: string
}
