import { toLocation } from '../../base/json/path.ts'
import { dig } from '../../base/json/value.ts'
import { likelyMeant } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import type { RestArg, RestConfig, RestTool } from './config.ts'
import { isUnread, lacking, pathOfKey, repeats } from './decode.ts'
import { ARGS_FLAGS } from './loading.ts'
import { urlProblems } from './request-url.ts'
import { REQUEST, SERVER } from './rules.ts'
import type { ToolData } from './template-data.ts'
import { templateProblems } from './template-use.ts'
import { isDirect, templatesOf } from './tool-templates.ts'

const POSITIONS = ['query', 'path', 'header', 'cookie', 'body']
const METHODS = (
  'GET HEAD POST PUT PATCH DELETE OPTIONS TRACE CONNECT QUERY SEARCH REPORT PURGE LINK UNLINK ' +
  'PROPFIND PROPPATCH MKCOL MKCALENDAR COPY MOVE MERGE LOCK UNLOCK'
).split(' ')

function* methodProblems({ requestTemplate: request }: RestTool): Generator<Problem> {
  const { method } = request
  if (METHODS.includes(method) || isUnread(request, 'method')) return
  const message = method
    ? `${quote(method, 40)} is sent as written, and it is no standard HTTP method.`
    : 'The request has no method, and Higress supplies none, so the call fails.'
  const meant = likelyMeant(method, METHODS)
  yield { rule: REQUEST.method, path: pathOfKey(request, 'method'), message, fix: meant && `Write ${meant}.` }
}

function* headerProblems({ requestTemplate: { headers } }: RestTool): Generator<Problem> {
  for (const header of lacking(headers, 'key')) {
    const message = 'The header has no key, so Higress skips it.'
    yield { rule: SERVER.ignored, path: header.path, message, fix: 'Write a header as {key: NAME, value: VALUE}.' }
  }
  for (const [header, first] of repeats(headers, ({ key }) => key.toLowerCase())) {
    const message = `The header ${quote(header.key, 40)} is also set by ${toLocation(first.path)}. Only the last value is sent.`
    yield { rule: REQUEST.duplicateHeader, path: pathOfKey(header, 'key'), message }
  }
}

function* argNameProblems({ args }: RestTool): Generator<Problem> {
  for (const arg of lacking(args, 'name')) {
    const message = 'The argument has no name, so clients see a parameter named "".'
    yield { rule: SERVER.unnamed, path: pathOfKey(arg, 'name'), message }
  }
  for (const [arg, first] of repeats(args, ({ name }) => name)) {
    const message = `The name ${quote(arg.name)} is also that of ${toLocation(first.path)}. Clients see only the last.`
    yield { rule: REQUEST.duplicateArg, path: pathOfKey(arg, 'name'), message }
  }
}

function routingProblem(arg: RestArg, { requestTemplate: request }: RestTool, isUsed: boolean): Problem | undefined {
  const name = quote(arg.name)
  const position = arg.position.toLowerCase()
  const isSent = isUsed || ARGS_FLAGS.some((flag) => request[flag]) || isUnread(request, ...ARGS_FLAGS)
  if (position && !POSITIONS.includes(position)) {
    const effect = isSent ? `treats ${name} as having none` : `never sends ${name}`
    const message = `Higress does not know the position ${quote(arg.position, 40)}, and so ${effect}.`
    return { rule: REQUEST.position, path: pathOfKey(arg, 'position'), message }
  }
  if (position === 'body' && request.body && !isUsed) {
    const message = `requestTemplate.body is the whole body and does not use ${name}, so that argument is never sent.`
    return { rule: REQUEST.overridden, path: pathOfKey(arg, 'position'), message }
  }
  if (position || isSent || !arg.name || isUnread(arg, 'position')) return undefined
  const message = `${name} has no position, no template uses it and no argsTo flag is set, so it is never sent.`
  return { rule: REQUEST.unsent, path: pathOfKey(arg, 'name'), message }
}

function* routingProblems(tool: RestTool, data: ToolData): Generator<Problem> {
  const { requestTemplate: request } = tool
  const isUnsure =
    isUnread(request, 'body', 'headers') || request.headers.some((header) => isUnread(header, 'key', 'value'))
  for (const arg of data.args?.values() ?? []) {
    const problem = routingProblem(arg, tool, isUnsure || data.usesAllArgs || data.usedArgs.has(arg.name))
    if (problem) yield problem
  }
  const flag = (['argsToJsonBody', 'argsToFormBody'] as const).find((name) => request[name])
  if (flag && request.body) {
    const message = `requestTemplate.body is the whole body, so ${flag} has no effect: it sends no argument.`
    yield { rule: REQUEST.overridden, path: pathOfKey(request, flag), atKey: true, message }
  }
}

function* unsentRequestProblems({ requestTemplate: request, responseTemplate }: RestTool): Generator<Problem> {
  if (!responseTemplate.body || !(request.method || request.body || request.headers.length > 0)) return
  const message =
    'requestTemplate has no url, so no request is sent: the tool answers from responseTemplate.body alone.'
  yield { rule: SERVER.ignored, path: request.path, message, fix: 'Set the url, or remove requestTemplate.' }
}

function* toolProblems(tool: RestTool, config: unknown, unsetKeys: Set<string>): Generator<Problem> {
  yield* argNameProblems(tool)
  // Without the url it is unknown whether a request is meant at all.
  if (isUnread(tool, 'requestTemplate') || isUnread(tool.requestTemplate, 'url')) return
  const argsAreSound = !isUnread(tool, 'args') && !tool.args.some((arg) => isUnread(arg, 'name'))
  const data: ToolData = {
    args: argsAreSound ? new Map(tool.args.map((arg) => [arg.name, arg])) : undefined,
    config,
    responseKeys: dig(tool.outputSchema, 'properties'),
    usedArgs: new Set(),
    usesAllArgs: false,
    unsetKeys,
  }
  for (const template of templatesOf(tool)) yield* templateProblems(template, data)
  if (isDirect(tool)) return yield* unsentRequestProblems(tool)
  yield* methodProblems(tool)
  yield* headerProblems(tool)
  yield* urlProblems(tool, data)
  yield* routingProblems(tool, data)
}

/** The problems that would show when the tools are called. */
export function* callProblems({ server, tools }: RestConfig): Generator<Problem> {
  const unsetKeys = new Set<string>()
  for (const tool of tools) yield* toolProblems(tool, server.config, unsetKeys)
}
