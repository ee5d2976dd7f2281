import * as sdk2 from '@modelcontextprotocol/core'
import * as sdk1 from '@modelcontextprotocol/sdk/types.js'
import type * as z from 'zod'
import { type Path, toPointer } from '../../base/json/path.ts'
import { describeType, dig, isObject, type JsonObject } from '../../base/json/value.ts'
import type { Era, Handshake } from '../../model/evidence.ts'
import { type Exchange, looseId } from '../../model/exchange.ts'
import { isError, type Problem, severityOf } from '../../model/rule.ts'
import { checkResult } from '../message/protocol/results.ts'
import { FIELD } from '../message/rules.ts'
import { pathLabel } from '../message/wording.ts'
import { RESULT, type ResultFault } from './rules.ts'

// The shape checker and the SDKs' schemas find the places. Their messages quote values, so the words here are our own.

const CLIENT_SCHEMAS: Record<Era, Record<string, z.ZodType[]>> = {
  legacy: {
    result: [sdk1.JSONRPCResultResponseSchema, sdk2.JSONRPCResultResponseSchema],
    error: [sdk1.JSONRPCErrorResponseSchema],
    'tools/call': [sdk1.CallToolResultSchema],
    'prompts/get': [sdk1.GetPromptResultSchema],
    'resources/read': [sdk1.ReadResourceResultSchema],
  },
  modern: {
    result: [sdk2.JSONRPCResultResponseSchema],
    error: [sdk2.JSONRPCErrorResponseSchema],
    'tools/call': [sdk2.CallToolResultSchema],
    'prompts/get': [sdk2.GetPromptResultSchema],
    'resources/read': [sdk2.ReadResourceResultSchema],
  },
}

/** SDK 2's client demands these of a modern result, although the schemas that it exports do not. */
const DEMANDED_IN_MODERN = ['resultType', 'ttlMs', 'cacheScope', 'content']
const LISTS = ['content', 'contents', 'messages']
const SLICE = 100
const REFUSES = 'so the official client refuses the whole reply'

/** The paths that zod faults. Of a union it follows the branch that comes nearest. */
function refusedPaths(issues: readonly z.core.$ZodIssue[]): Path[] {
  return issues.flatMap((issue) => {
    const path = issue.path as Path
    if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [path]
    const tagged = issue.errors.filter((branch) => !branch.some((inner) => inner.path[0] === 'type'))
    const [nearest] = tagged.toSorted((a, b) => a.length - b.length)
    return nearest ? refusedPaths(nearest).map((inner) => [...path, ...inner]) : [[...path, 'type']]
  })
}

function refusals(era: Era, schema: string, value: unknown): Path[] {
  const errors = CLIENT_SCHEMAS[era][schema]?.map((one) => one.safeParse(value).error)
  return refusedPaths(errors?.find(Boolean)?.issues ?? [])
}

function describeAt(value: unknown, path: Path, isOfRightType: boolean, shownPath = path): string {
  const type = describeType(dig(value, ...path))
  return `${pathLabel(shownPath)} is ${type}${isOfRightType && type !== 'missing' ? ' that is not allowed there' : ''}`
}

/** What is wrong with a reply as a JSON-RPC response. */
export function* envelopeFaults({ reply, rpc }: Exchange, era: Era): Iterable<ResultFault> {
  const fault = (what: string): ResultFault => ({
    rule: RESULT.refused,
    message: `${what}, ${REFUSES}.`,
    fix: 'Answer with "jsonrpc": "2.0", the id of the request, and either a result object or an error.',
  })
  const [path] = refusals(era, reply?.error ? 'error' : 'result', reply)
  if (!reply) yield fault('The reply is JSON, but no JSON-RPC response')
  else if (path?.length === 0) yield fault('The reply has a member that a JSON-RPC response does not have')
  else if (path) yield fault(describeAt(reply, path, path[0] === 'jsonrpc' && typeof reply.jsonrpc === 'string'))
  else if (looseId(reply.id) !== looseId(rpc?.id)) yield fault('`id` is not the id of the request')
}

function faultsIn(
  method: string,
  part: JsonObject,
  { era, revision }: Handshake,
  place: (path: Path) => Path,
): ResultFault[] {
  const isComplete = era === 'legacy' || !['input_required', 'task'].includes(part.resultType as string)
  const departures = checkResult(method, part, revision)
  const demanded = departures.filter(({ path }) => era === 'modern' && DEMANDED_IN_MODERN.includes(path.join('.')))
  const paths = [...(isComplete ? refusals(era, method, part) : []), ...demanded.map(({ path }) => path)]
  const refused = new Map(paths.map((path) => [toPointer(path), path]))
  const describe = (path: Path, isOfRightType: boolean): string => describeAt(part, path, isOfRightType, place(path))

  function departure(problem: Problem): ResultFault[] {
    const { rule, path, fix } = problem
    const isRefused = refused.delete(toPointer(path))
    if (!isRefused && severityOf(problem) === 'info' && rule !== FIELD.spelling) return []
    // The keys below `inputRequests` are the server's own, so they are not named.
    if (path[0] === 'inputRequests')
      return [{ rule: RESULT.shape, message: `\`inputRequests\` holds a request that MCP ${revision} does not allow.` }]
    if (rule === FIELD.spelling)
      return [{ rule: RESULT.shape, message: `${pathLabel(place(path))} is misspelled, so no client reads it.`, fix }]
    const what = describe(path, rule !== FIELD.type)
    if (isRefused) return [{ rule: RESULT.refused, message: `${what}, ${REFUSES}.`, fix }]
    const verb = isError(problem) ? 'breaks the schema of' : 'departs from'
    return [
      { rule: RESULT.shape, message: `${what}. That ${verb} MCP ${revision}, so strict clients may refuse it.`, fix },
    ]
  }

  const faults = departures.flatMap(departure)
  const others = Array.from(refused.values(), (path) => ({
    rule: RESULT.refused,
    message: `${describe(path, true)}, ${REFUSES}.`,
    ...(path.at(-1) === 'lastModified' && { fix: 'Make it an ISO 8601 date and time with a time zone.' }),
  }))
  return [...faults, ...others]
}

/** Holds a result against its revision and the official client. A long list is taken in slices, to spare memory. */
export function* shapeFaults(method: string, result: JsonObject, era: Handshake): Iterable<ResultFault> {
  const list = LISTS.find((key) => Array.isArray(result[key]) && result[key].length > SLICE)
  if (!list) return yield* faultsIn(method, result, era, (path) => path)
  const entries = result[list] as unknown[]
  for (let start = 0; start < entries.length; start += SLICE) {
    const place = (path: Path): Path =>
      path[0] === list && typeof path[1] === 'number' ? path.with(1, path[1] + start) : path
    yield* faultsIn(method, { ...result, [list]: entries.slice(start, start + SLICE) }, era, place)
  }
}

/** Whether a result holds the answer, and not a task or a request for more input. */
export function isAnswer({ resultType, task }: JsonObject): boolean {
  return resultType !== 'input_required' && resultType !== 'task' && !isObject(task)
}
