import type { Path } from '../../base/json/path.ts'
import { dig, isObject, type JsonObject } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { MODERN } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { VERSION_KEY } from '../../model/saved-message.ts'
import { fits } from '../../model/shape/shapes.ts'
import { checkEnvelope, kindOf } from './envelope.ts'
import { remarkOnMethod } from './method-names.ts'
import { protocolError } from './protocol/errors.ts'
import { type Method, methodIn } from './protocol/methods.ts'
import { paramsOf } from './protocol/params.ts'
import { anyResult, resultShapeOf } from './protocol/results.ts'
import { NOTICE, REVISION, TEXT } from './rules.ts'
import { withToolRules } from './tools.ts'
import { cursorAt, type MessageContext, missingAt, pathLabel, problemsOf } from './wording.ts'

function checkNamedVersion(message: JsonObject, path: Path, { revision }: MessageContext): Problem[] {
  const named = dig(message, ...path)
  if (typeof named !== 'string' || named === revision) return []
  const text = `${pathLabel(path)} is ${quote(named)}, but the message was checked against ${revision}, whose rules may differ.`
  return [{ rule: REVISION.advertised, path, message: text }]
}

function checkParams({ params }: JsonObject, method: Method, context: MessageContext): Problem[] {
  const cursor = cursorAt(['params'], context)
  const shape = paramsOf(method)
  if (isObject(params)) return problemsOf(shape, params, context, cursor.path)
  // Params of another type are reported with the envelope.
  return params === undefined && (method.needsParams || !fits(shape, {}, cursor)) ? [missingAt(cursor, shape)] : []
}

function checkCall(message: JsonObject, name: string, context: MessageContext): Problem[] {
  const remark = remarkOnMethod(name, context.revision)
  const remarks: Problem[] = remark ? [{ ...remark, path: ['method'] }] : []
  const method = methodIn(name, context.revision)
  if (!method) return remarks
  return remarks.concat(
    checkParams(message, method, context),
    name === 'initialize' ? checkNamedVersion(message, ['params', 'protocolVersion'], context) : [],
    context.revision >= MODERN ? checkNamedVersion(message, ['params', '_meta', VERSION_KEY], context) : [],
  )
}

function uncheckedResult(reason: string): Omit<Problem, 'path'> {
  const message = `${reason}, so the result's own fields were not checked.`
  return { rule: NOTICE.scope, message, fix: 'Give the method of the request that this answers, such as tools/list.' }
}

function checkAnswer(message: JsonObject, name: string | undefined, context: MessageContext): Problem[] {
  const path = ['result']
  const method = name === undefined ? undefined : methodIn(name, context.revision)
  let remark = name === undefined ? uncheckedResult('No method was given') : remarkOnMethod(name, context.revision)
  if (method?.role === 'notification') remark = uncheckedResult(`${quote(name)} is a notification and has no result`)
  const shape = name !== undefined && method?.role === 'request' ? resultShapeOf(name) : anyResult
  const problems = problemsOf(shape, message.result, context, path).concat(
    remark ? { ...remark, path } : [],
    method && name === 'initialize' ? checkNamedVersion(message, ['result', 'protocolVersion'], context) : [],
  )
  const tools = dig(message, 'result', 'tools')
  if (name !== 'tools/list' || !Array.isArray(tools) || context.skipsToolRules) return problems
  return withToolRules(problems, tools, (index) => ['result', 'tools', index], context.revision)
}

function checkPayload(message: JsonObject, answers: string | undefined, context: MessageContext): Problem[] {
  const { method, result, error } = message
  const kind = kindOf(message)
  if (kind === 'method' && typeof method === 'string') return checkCall(message, method, context)
  if (kind === 'result' && isObject(result)) return checkAnswer(message, answers, context)
  return kind === 'error' && isObject(error) ? problemsOf(protocolError, error, context, ['error']) : []
}

/** The envelope and the payload of a message. `answers` is the method of the request, if the message is a response. */
export function checkWholeMessage(message: unknown, answers: string | undefined, context: MessageContext): Problem[] {
  if (isObject(message) && 'inputSchema' in message && !('jsonrpc' in message)) {
    const text = 'This is a tool definition, but it was given as a JSON-RPC message.'
    return [{ rule: TEXT.wrongMode, path: [], message: text, fix: 'Use the mode "tool".' }]
  }
  const problems = checkEnvelope(message, context.revision, context.numberAt)
  return isObject(message) ? problems.concat(checkPayload(message, answers, context)) : problems
}
