import type { Exchange } from './exchange.ts'
import type { ModernIncidents } from './incidents.ts'

/** The lines on stdout that were no MCP message. */
export interface StrayOutput {
  count: number
  /** The first few. A line that may hold part of a result is counted and not kept. */
  samples: string[]
  /** Whether all of them came after we had closed the server's input. */
  atExit: boolean
}

/** What one process of a stdio server did beside answering. Its words are already masked and cut short. */
export interface ProcessRecord {
  stray?: StrayOutput
  /** A response that no request had asked for, and the notification that was written before it, if any. */
  unasked?: { id: unknown; notification?: Exchange }
  /** The first line that was not UTF-8, with the request that it answered. */
  badBytes?: { exchange?: Exchange }
  /** How it ended by itself, such as "exited with code 1", and the requests that this left unanswered. */
  exit?: { how: string; unanswered: Exchange[] }
  /** How long it ran on after its input was closed, before we ended it. */
  outlivedMs?: number
  /** The last lines. */
  stderr: string[]
}

/** How a stdio server's processes behaved in one run. */
export interface Conduct {
  /** Shell text that starts the server, with no credential in it. */
  command: string
  /** Those that we used as an ordinary client would. */
  processes: ProcessRecord[]
  /** Of the process that was spoken to in the modern era. */
  modern?: ModernIncidents
  /** Why the program could not be started, as a clause. */
  startFailure?: string
  /** What `server/discover` did to a server that answered `initialize` once it was started again. */
  afterDiscover?: 'exited' | 'hung'
}
