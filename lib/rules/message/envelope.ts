import { describeType, isObject, type JsonObject } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { LATEST_LEGACY, type Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { identifier } from './ids.ts'
import { methodIn } from './protocol/methods.ts'
import { ENVELOPE } from './rules.ts'
import { anyObject, integer, object, string } from './shapes.ts'
import { type Context, describeValue, inside, type Place, report, reportMismatch, visit } from './walk.ts'

const KINDS = ['method', 'result', 'error'] as const
export type Kind = (typeof KINDS)[number]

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

function checkKind(message: JsonObject, kind: Kind | undefined, place: Place): void {
  if (kind) {
    for (const other of KINDS.filter((name) => name !== kind && Object.hasOwn(message, name))) {
      const predicate = `stands beside \`${kind}\`, so the receiver cannot tell what kind of message this is.`
      report(inside(place, other), ENVELOPE.kind, predicate, { fix: `Remove \`${other}\` or \`${kind}\`.` })
    }
  } else if (Object.hasOwn(message, 'params')) {
    reportMismatch(inside(place, 'method'), ENVELOPE.kind, 'missing', 'a string', 'Add the name of the method.')
  } else {
    const text = 'The message has no `method`, `result` or `error`, so the receiver cannot tell what it is.'
    place.problems.push({ rule: ENVELOPE.kind, path: [], message: text })
  }
}

function checkCallId({ id, method }: JsonObject, place: Place): void {
  const role = typeof method === 'string' ? methodIn(method, place.revision)?.role : undefined
  if (id === undefined) {
    if (role !== 'request') return
    const predicate = `is missing, so this ${quote(method)} request reads as a notification and gets no answer.`
    report(place, ENVELOPE.id, predicate, { fix: 'Add an `id`, as a string or an integer.' })
  } else if (role === 'notification') {
    report(place, ENVELOPE.notificationId, `makes the notification ${quote(method)} read as an unknown request.`)
  } else visit(identifier, id, place)
}

function checkResponseId({ id }: JsonObject, kind: Kind, place: Place): void {
  if (id === undefined) {
    if (kind === 'error' && place.revision >= LATEST_LEGACY) return
    const predicate = `is missing, but MCP ${place.revision} requires it, to match this response to its request.`
    report(place, ENVELOPE.id, predicate, { fix: "Repeat the request's id." })
  } else if (id === null && kind === 'error') {
    report(
      place,
      ENVELOPE.nullErrorId,
      'is null. JSON-RPC allows that but MCP does not, so a client may drop the error.',
    )
  } else visit(identifier, id, place)
}

function checkMembers(message: JsonObject, kind: Kind, place: Place): void {
  const known = ['jsonrpc', 'id', kind, ...(kind === 'method' ? ['params'] : [])]
  for (const key of Object.keys(message).filter((name) => !known.includes(name))) {
    const predicate = 'is no member of this kind of JSON-RPC message, so the official TypeScript SDK rejects it.'
    report(inside(place, key), ENVELOPE.unknownMember, predicate)
  }
}

export function notAnObject(value: unknown, noun: string): Problem {
  const advice = Array.isArray(value) ? ' Batches and lists are not taken apart.' : ''
  const message = `The input is ${describeType(value)}, but ${noun} is one JSON object.${advice}`
  return { rule: ENVELOPE.notObject, path: [], message }
}

/** The JSON-RPC envelope of one message, as MCP narrows it. Nothing inside `params`, `result` or `error.data`. */
export function checkEnvelope(message: unknown, revision: Revision, numberAt?: Context['numberAt']): Problem[] {
  if (!isObject(message)) return [notAnObject(message, 'an MCP message')]
  const place: Place = { revision, numberAt, path: [], problems: [] }
  if (message.jsonrpc !== '2.0') {
    reportMismatch(inside(place, 'jsonrpc'), ENVELOPE.jsonrpc, describeValue(message.jsonrpc), 'the string "2.0"')
  }
  const kind = kindOf(message)
  checkKind(message, kind, place)
  if (!kind) return place.problems
  if (kind === 'method') checkCallId(message, inside(place, 'id'))
  else checkResponseId(message, kind, inside(place, 'id'))
  visit(BODIES[kind], message, place)
  // Beside another fault, an unknown member is most likely that fault's misspelling.
  if (place.problems.length === 0) checkMembers(message, kind, place)
  return place.problems
}
