import { toBase64, utf8 } from '../../base/bytes.ts'
import { dig, type JsonObject, objectOf } from '../../base/json/value.ts'
import { NAME, VERSION } from '../../base/version.ts'
import type { HeaderMap } from '../../model/exchange.ts'
import { LATEST_LEGACY, MODERN } from '../../model/revisions.ts'

export type RequestId = string | number

export interface RpcMessage {
  jsonrpc: '2.0'
  /** Absent in a notification. */
  id?: RequestId
  method: string
  params?: JsonObject
}

const CLIENT_INFO = { name: NAME, version: VERSION }

export function rpcRequest(id: RequestId, method: string, params?: JsonObject): RpcMessage {
  return { jsonrpc: '2.0', id, method, ...(params && { params }) }
}

export function rpcNotification(method: string, params?: JsonObject): RpcMessage {
  return { jsonrpc: '2.0', method, ...(params && { params }) }
}

export function initializeParams(protocolVersion: string = LATEST_LEGACY, capabilities: JsonObject = {}): JsonObject {
  return { protocolVersion, capabilities, clientInfo: CLIENT_INFO }
}

/** In 2026-07-28 each request names its client and its revision. */
export function modernParams(
  params: JsonObject = {},
  protocolVersion: string = MODERN,
  capabilities: JsonObject = {},
): JsonObject {
  return {
    _meta: {
      'io.modelcontextprotocol/protocolVersion': protocolVersion,
      'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
      'io.modelcontextprotocol/clientCapabilities': capabilities,
    },
    ...params,
  }
}

/** Our answer to a server's own request. We declare no capabilities, so only `ping` is ours to serve. */
export function answerTo(request: JsonObject): JsonObject {
  const outcome = request.method === 'ping' ? { result: {} } : { error: { code: -32601, message: 'Method not found' } }
  return { jsonrpc: '2.0', id: request.id, ...outcome }
}

function headerValue(value: string): string {
  const plain = /^[\x20-\x7e]*$/.test(value) && value === value.trim() && !value.startsWith('=?base64?')
  return plain ? value : `=?base64?${toBase64(utf8(value))}?=`
}

/** The headers in which 2026-07-28 mirrors a request's body. */
export function mirroredHeaders({ method, params }: RpcMessage): HeaderMap {
  const name = params?.name ?? params?.uri
  return { 'mcp-method': method, ...(typeof name === 'string' && { 'mcp-name': headerValue(name) }) }
}

/** The `Mcp-Param-*` headers for the arguments that a tool marks with `x-mcp-header`. */
export function parameterHeaders(schema: unknown, args: unknown): HeaderMap {
  const headers: HeaderMap = {}
  for (const [key, value] of Object.entries(objectOf(args))) {
    const property = dig(schema, 'properties', key)
    const name = dig(property, 'x-mcp-header')
    if (typeof value === 'object') Object.assign(headers, parameterHeaders(property, value))
    else if (typeof name === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      headers[`mcp-param-${name.toLowerCase()}`] = headerValue(String(value))
    }
  }
  return headers
}
