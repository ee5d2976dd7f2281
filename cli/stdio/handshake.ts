import { describeType, dig, isObject, type JsonObject, stringOrNull, stringsOf } from '../../lib/base/json/value.ts'
import { listSome, quote } from '../../lib/base/text.ts'
import { initializeParams, modernParams } from '../../lib/client/http/jsonrpc.ts'
import { isRevision, MODERN, nearestRevision } from '../../lib/model/revisions.ts'
import { type Connection, ServerFailure, within } from './connection.ts'

/** What a server agreed to. */
export interface Session {
  protocolVersion: string
  modern: boolean
  declaresTools: boolean
}

/** `probe` finds out the era. The others are for a second start, once the first has shown it. */
export type Opening = 'probe' | 'legacy' | 'modern'

const UNSUPPORTED_PROTOCOL_VERSION = -32022
const PROBE_PATIENCE_MS = 2000

export async function answered<T>(method: string, reply: Promise<T>, waitMs: number): Promise<T> {
  const answer = await within(waitMs, reply)
  if (answer !== undefined) return answer
  throw new ServerFailure('silence', `Timed out: the server did not answer ${method}.`)
}

export function resultOf(connection: Connection, method: string, { result, error }: JsonObject): JsonObject {
  if (isObject(result)) return result
  const detail =
    isObject(error) && typeof error.message === 'string'
      ? `${quote(error.code)}: ${error.message}`
      : JSON.stringify(error)
  const answer = error
    ? `the error ${connection.transcript.shown(detail)}`
    : `a result that is ${describeType(result)}.`
  throw new ServerFailure('refusal', `The server answered ${method} with ${answer}`)
}

function declaresTools(result: unknown): boolean {
  return dig(result, 'capabilities', 'tools') !== undefined
}

function legacySession(connection: Connection, reply: JsonObject): Session {
  const result = resultOf(connection, 'initialize', reply)
  connection.notify('notifications/initialized')
  return {
    protocolVersion: nearestRevision(stringOrNull(result.protocolVersion)),
    modern: false,
    declaresTools: declaresTools(result),
  }
}

function isVersionRefusal({ error }: JsonObject): boolean {
  return dig(error, 'code') === UNSUPPORTED_PROTOCOL_VERSION
}

/** The session that a reply to `server/discover` opens, or undefined if the server wants `initialize`. */
function modernSession(connection: Connection, reply: JsonObject): Session | undefined {
  const { result, error } = reply
  const refused = isVersionRefusal(reply)
  const versions = stringsOf(refused ? dig(error, 'data', 'supported') : dig(result, 'supportedVersions'))
  if (!refused && versions.includes(MODERN)) {
    return { protocolVersion: MODERN, modern: true, declaresTools: declaresTools(result) }
  }
  if (versions.length === 0 || versions.some((version) => isRevision(version) && version < MODERN)) return undefined
  const spoken = connection.transcript.shown(listSome(versions))
  throw new ServerFailure(
    'version',
    `The server does not accept MCP ${MODERN} or an earlier revision. It names ${spoken}.`,
  )
}

/**
 * Opens a session as the stdio transport's backward compatibility rules say. Gives `modern` instead when a server
 * that was slow to start has got the fallback's `initialize` too, which holds its process to the legacy era.
 */
export async function openSession(
  connection: Connection,
  opening: Opening,
  waitMs: number,
): Promise<Session | 'modern'> {
  const started = performance.now()
  const initialize = (): Promise<JsonObject> => connection.request('initialize', initializeParams())
  if (opening === 'legacy') return legacySession(connection, await answered('initialize', initialize(), waitMs))

  const discovery = connection.request('server/discover', modernParams())
  const early = await within(opening === 'modern' ? waitMs : Math.min(PROBE_PATIENCE_MS, waitMs / 4), discovery)
  const session = early && modernSession(connection, early)
  if (session) return session

  const initialization = initialize()
  const left = (): number => waitMs - (performance.now() - started)
  const reply = await answered('initialize', initialization, left())
  // A modern-only server may refuse initialize before it answers the earlier request.
  const late = await within(isVersionRefusal(reply) ? left() : 0, discovery)
  const lateSession = late && modernSession(connection, late)
  if (lateSession && !isObject(reply.result)) return lateSession
  const timeToRestart = opening === 'probe' && left() > waitMs / 2
  return lateSession && timeToRestart ? 'modern' : legacySession(connection, reply)
}
