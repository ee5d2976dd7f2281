import { LIMITS } from '../../lib/base/limits.ts'
import { plural } from '../../lib/base/text.ts'
import { modernParams } from '../../lib/client/http/jsonrpc.ts'
import { readPages } from '../../lib/client/pages.ts'
import type { ListEnd } from '../../lib/model/evidence.ts'
import { UsageError } from '../output.ts'
import { Connection, ServerFailure } from './connection.ts'
import { answered, type Opening, openSession, resultOf, type Session } from './handshake.ts'
import type { Launch } from './launch.ts'

export interface Listing {
  tools: unknown[]
  protocolVersion: string
  /** Lines about what the server did wrong without keeping us from its tools. */
  notices: string[]
}

interface Clock {
  timeout: number
  deadline: number
}

const LIST_FAULTS: Record<Exclude<ListEnd, 'complete'>, string> = {
  failed: 'A page of tools/list could not be read.',
  malformed: 'The result of tools/list has no "tools" array, or a "nextCursor" that is not a string.',
  'cursor-repeats': 'tools/list gave the same "nextCursor" twice, so the list never ends.',
  'page-limit': `tools/list has more than the limit of ${plural(LIMITS.listPages, 'page')}.`,
  'item-limit': `tools/list has more than the limit of ${plural(LIMITS.listItems, 'tool')}.`,
}

const HINTS: Partial<Record<ServerFailure['kind'], string>> = {
  exit: 'If it needs environment variables, pass --env NAME=VALUE or --env-file FILE. Placeholders are usually enough to list tools.',
  silence: 'Check that it serves stdio rather than HTTP and flushes each line. If it is only slow, raise --timeout.',
}

/** The first request's time, in timeouts. It covers the start of the process, which may download a package. */
const STARTING_TIMEOUTS = 1.8

function timeFor({ timeout, deadline }: Clock, timeouts = 1): number {
  return Math.max(0, Math.min(timeout * timeouts, deadline - performance.now()))
}

async function readTools(connection: Connection, session: Session, clock: Clock): Promise<unknown[]> {
  const { items, end } = await readPages('tools', async (page) => {
    const request = connection.request('tools/list', session.modern ? modernParams(page) : (page ?? {}))
    const waitMs = timeFor(clock)
    const reply = await answered('tools/list', request, waitMs).catch((failure: ServerFailure) => {
      if (failure.kind !== 'silence' || waitMs === clock.timeout) throw failure
      const message = `The tools were not all read within ${LIMITS.timeoutsPerRun} times the timeout.`
      throw new ServerFailure('silence', message)
    })
    return reply.error && !session.declaresTools && !page ? { tools: [] } : resultOf(connection, 'tools/list', reply)
  })
  if (end !== 'complete') throw new ServerFailure('refusal', LIST_FAULTS[end])
  return items
}

/** Starts and stops the server once. Gives the listing, or the opening to use on a second start. */
async function attempt(launch: Launch, opening: Opening, clock: Clock): Promise<Listing | Opening> {
  const connection = new Connection(launch)
  const { transcript } = connection
  let session: Session | 'modern' | undefined
  try {
    session = await openSession(connection, opening, timeFor(clock, opening === 'legacy' ? 1 : STARTING_TIMEOUTS))
    if (session === 'modern') return session
    const tools = await readTools(connection, session, clock)
    const notices = transcript.hasStrayOutput ? transcript.lines() : []
    if (tools.length === 0)
      notices.push(`The server ${session.declaresTools ? 'lists no tools' : 'does not offer tools'}.`)
    return { tools, protocolVersion: session.protocolVersion, notices }
  } catch (failure) {
    if (!(failure instanceof ServerFailure)) throw failure
    // Some legacy servers die from a request before initialize, or never answer again.
    if (opening === 'probe' && !session && ['exit', 'silence', 'refusal'].includes(failure.kind)) return 'legacy'
    await connection.stop()
    throw new UsageError([failure.message, ...transcript.lines(), HINTS[failure.kind]].filter(Boolean).join('\n'))
  } finally {
    await connection.stop()
  }
}

/** Starts a stdio server of either era, reads all of its tools and stops it. Throws a `UsageError` that explains a failure. */
export async function listTools(launch: Launch, timeout: number): Promise<Listing> {
  const clock = { timeout, deadline: performance.now() + timeout * LIMITS.timeoutsPerRun }
  let outcome: Listing | Opening = 'probe'
  while (typeof outcome === 'string') outcome = await attempt(launch, outcome, clock)
  return outcome
}
