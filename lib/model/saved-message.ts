import { dig, isObject, stringOrNull } from '../base/json/value.ts'
import { MODERN } from './revisions.ts'

// What a saved JSON-RPC message shows of itself. The lint asks this before it loads the rules for messages.

export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion'

/** Whether a value is meant as a whole JSON-RPC message, however broken. */
export function isJsonRpc(value: unknown): boolean {
  const has = (key: string): boolean => dig(value, key) !== undefined
  return has('jsonrpc') || (has('id') && ['method', 'result', 'error'].some(has))
}

/** Whether a value is a message that has neither `jsonrpc` nor `id`, as logs and SDK calls show one. */
export function isBareMessage(value: unknown): boolean {
  if (!isObject(value)) return false
  const hasOnly = (...keys: string[]): boolean => Object.keys(value).every((key) => keys.includes(key))
  const { method, result, error } = value
  if (typeof method === 'string') return hasOnly('method', 'params') && /^(?:initialize$|ping$|[a-z]+\/\w)/.test(method)
  return (hasOnly('result') && isObject(result)) || (hasOnly('error') && typeof dig(error, 'code') === 'number')
}

/** The revision that a message names, or shows by a field which only that revision has. */
export function versionNamedBy(message: unknown): string | undefined {
  const isHandshake = dig(message, 'method') === 'initialize'
  const named =
    (isHandshake ? stringOrNull(dig(message, 'params', 'protocolVersion')) : null) ??
    stringOrNull(dig(message, 'params', '_meta', VERSION_KEY)) ??
    stringOrNull(dig(message, 'result', 'protocolVersion'))
  return named ?? (dig(message, 'result', 'resultType') ? MODERN : undefined)
}
