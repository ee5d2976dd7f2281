import type { Path } from '../base/json/path.ts'
import { dig, isObject, stringOrNull } from '../base/json/value.ts'
import { MODERN } from './revisions.ts'

// What a saved JSON-RPC message or list of tools shows of itself. The lint asks this before it loads the rules for messages.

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

export interface ToolList {
  tools: unknown[]
  /** Where the list stands in the document. */
  path: Path
  /** False for one page of several, and for a report whose list could not be read to its end. */
  complete: boolean
  /** The document is one tool, not a list of them. */
  single?: boolean
}

const SCHEMA_KEYS = ['inputSchema', 'input_schema', 'outputSchema']
const OTHER_TOOL_KEYS = new Set([
  'name',
  'title',
  'description',
  'parameters',
  'annotations',
  'icons',
  'execution',
  '_meta',
  'meta',
])

/** A name alone is no sign, since package.json and many other files have one. */
function looksLikeTool(value: unknown): boolean {
  if (!isObject(value)) return false
  if (SCHEMA_KEYS.some((key) => Object.hasOwn(value, key))) return true
  return typeof value.name === 'string' && Object.keys(value).every((key) => OTHER_TOOL_KEYS.has(key))
}

/** The tools in a bare array, a single tool, a `tools/list` result, a whole JSON-RPC reply or one of our reports. */
export function findToolList(value: unknown): ToolList | undefined {
  if (Array.isArray(value)) {
    return value.length === 0 || value.some(looksLikeTool) ? { tools: value, path: [], complete: true } : undefined
  }
  // The manifest of an MCP bundle names its tools without defining them.
  if (dig(value, 'manifest_version') ?? dig(value, 'dxt_version')) return undefined
  for (const holder of [[], ['result'], ['entries']]) {
    const tools = dig(value, ...holder, 'tools')
    if (!Array.isArray(tools)) continue
    const complete = !dig(value, ...holder, 'nextCursor') && dig(value, 'coverage', 'complete', 'tools') !== false
    return { tools, path: [...holder, 'tools'], complete }
  }
  return looksLikeTool(value) ? { tools: [value], path: [], complete: true, single: true } : undefined
}

/** Whether a value can be nothing but tools. A Higress config or a server.json may list tools too. */
export function isPlainlyTools(value: unknown): boolean {
  const list = findToolList(value)
  if (['server', 'packages', 'remotes'].some((key) => dig(value, key) !== undefined)) return false
  return dig(list?.tools, 0, 'inputSchema') !== undefined
}

/** Whether a file shows tools as their server sent them, and not as a client saved them: a capture, a reply or a report. */
export function showsWhatWasSent(value: unknown, isCapture: boolean): boolean {
  return isCapture || isJsonRpc(value) || dig(value, 'entries') !== undefined
}

/** Turns a path that begins with a tool's index into one from the root of the document. */
export function pathInDocument(list: ToolList, path: Path): Path {
  return list.single ? path.slice(1) : [...list.path, ...path]
}
