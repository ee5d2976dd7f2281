import type { JsonObject } from '../base/json/value.ts'
import type { Exchange } from './exchange.ts'

export const SAMPLE_LIMITS = { prompts: 5, resources: 3, views: 10 } as const

/** One tool call, prompt, resource or view, with the reply. The reply is judged, and no part of it enters a report. */
export interface Sample {
  kind: 'tool' | 'prompt' | 'resource' | 'view'
  /** The name of the tool or prompt, or the URI. */
  name: string
  /** Its entry in the server's list. A view need not have one. */
  listed?: JsonObject
  exchange: Exchange
}
