import { describeType, isObject, type JsonObject } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { LATEST_LEGACY, type Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { anyObject, integer, object, string } from '../../model/shape/shapes.ts'
import { type Cursor, inside, visit } from '../../model/shape/walk.ts'
import { identifier } from './ids.ts'
import { methodIn } from './protocol/methods.ts'
import { ENVELOPE } from './rules.ts'
import { cursorAt, describeValue, type MessageContext, mismatchAt, problemAtCursor } from './wording.ts'

const KINDS = ['method', 'result', 'error'] as const
type Kind = (typeof KINDS)[number]

const BODIES = {
  method: object({ method: string }, { params: anyObject }),
  result: object({ result: anyObject }),
  error: object({ error: object({ code: integer, message: string }) }),
}

/** The member that says what a message is. Serializers often write the unused ones as null. */
export function kindOf(message: JsonObject): Kind | undefined {
  const present = KINDS.filter((kind) => Object.hasOwn(message, kind))
  return present.find((kind) => message[kind] !== null) ?? present[0]
}

function* checkVersion({ jsonrpc }: JsonObject, cursor: Cursor): Iterable<Problem> {
  if (jsonrpc !== '2.0') yield mismatchAt(cursor, ENVELOPE.jsonrpc, describeValue(jsonrpc), 'the string "2.0"')
}

function* checkKind(message: JsonObject, kind: Kind | undefined, cursor: Cursor): Iterable<Problem> {
  if (kind) {
    for (const other of KINDS.filter((name) => name !== kind && Object.hasOwn(message, name))) {
      const predicate = `stands beside \`${kind}\`, so the receiver cannot tell what kind of message this is.`
      yield problemAtCursor(inside(cursor, other), ENVELOPE.kind, predicate, {
        fix: `Remove \`${other}\` or \`${kind}\`.`,
      })
    }
  } else if (Object.hasOwn(message, 'params')) {
    yield mismatchAt(inside(cursor, 'method'), ENVELOPE.kind, 'missing', 'a string', 'Add the name of the method.')
  } else {
    const text = 'The message has no `method`, `result` or `error`, so the receiver cannot tell what it is.'
    yield { rule: ENVELOPE.kind, path: [], message: text }
  }
}

function* checkCallId({ id, method }: JsonObject, cursor: Cursor): Iterable<Problem> {
  const role = typeof method === 'string' ? methodIn(method, cursor.revision)?.role : undefined
  if (id === undefined) {
    if (role !== 'request') return
    const predicate = `is missing, so this ${quote(method)} request reads as a notification and gets no answer.`
    yield problemAtCursor(cursor, ENVELOPE.id, predicate, { fix: 'Add an `id`, as a string or an integer.' })
  } else if (role === 'notification') {
    const predicate = `makes the notification ${quote(method)} read as an unknown request.`
    yield problemAtCursor(cursor, ENVELOPE.notificationId, predicate)
  } else yield* visit(identifier, id, cursor)
}

function* checkResponseId({ id }: JsonObject, kind: Kind, cursor: Cursor): Iterable<Problem> {
  if (id === undefined) {
    if (kind === 'error' && cursor.revision >= LATEST_LEGACY) return
    const predicate = `is missing, but MCP ${cursor.revision} requires it, to match this response to its request.`
    yield problemAtCursor(cursor, ENVELOPE.id, predicate, { fix: "Repeat the request's id." })
  } else if (id === null && kind === 'error') {
    const predicate = 'is null. JSON-RPC allows that but MCP does not, so a client may drop the error.'
    yield problemAtCursor(cursor, ENVELOPE.nullErrorId, predicate)
  } else yield* visit(identifier, id, cursor)
}

function* checkMembers(message: JsonObject, kind: Kind, cursor: Cursor): Iterable<Problem> {
  const known = ['jsonrpc', 'id', kind, ...(kind === 'method' ? ['params'] : [])]
  for (const key of Object.keys(message).filter((name) => !known.includes(name))) {
    const predicate = 'is no member of this kind of JSON-RPC message, so the official TypeScript SDK rejects it.'
    yield problemAtCursor(inside(cursor, key), ENVELOPE.unknownMember, predicate)
  }
}

export function notAnObject(value: unknown, noun: string): Problem {
  const advice = Array.isArray(value) ? ' Batches and lists are not taken apart.' : ''
  const message = `The input is ${describeType(value)}, but ${noun} is one JSON object.${advice}`
  return { rule: ENVELOPE.notObject, path: [], message }
}

/** The JSON-RPC envelope of one message, as MCP narrows it. Nothing inside `params`, `result` or `error.data`. */
export function checkEnvelope(message: unknown, revision: Revision, numberAt?: MessageContext['numberAt']): Problem[] {
  if (!isObject(message)) return [notAnObject(message, 'an MCP message')]
  const cursor = cursorAt([], { revision, numberAt })
  const kind = kindOf(message)
  const problems = [...checkVersion(message, inside(cursor, 'jsonrpc')), ...checkKind(message, kind, cursor)]
  if (!kind) return problems
  const atId = inside(cursor, 'id')
  problems.push(...(kind === 'method' ? checkCallId(message, atId) : checkResponseId(message, kind, atId)))
  problems.push(...visit(BODIES[kind], message, cursor))
  // An unknown member beside another fault is most likely that fault's misspelling.
  return problems.length > 0 ? problems : [...checkMembers(message, kind, cursor)]
}
