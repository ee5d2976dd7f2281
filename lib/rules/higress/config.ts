import type { Path } from '../../base/json/path.ts'
import { dig, isObject, type JsonObject, objectOf } from '../../base/json/value.ts'
import {
  anyList,
  anyMapping,
  anything,
  type DecodedValue,
  type DecodeLog,
  decode,
  decodeItems,
  flag,
  type Misspelling,
  misspellingsIn,
  sliceOf,
  struct,
  text,
} from './decode.ts'

const ROOT_KEYS = ['server', 'tools', 'toolSet', 'allowTools']
export const SERVER_KEYS: readonly string[] = (
  'name type config securitySchemes defaultDownstreamSecurity defaultUpstreamSecurity passthroughAuthHeader ' +
  'transport mcpServerURL timeout protocolStrategy'
).split(' ')

const scheme = struct({ id: text, type: text, scheme: text, in: text, name: text, defaultCredential: text })
const requirement = struct({ id: text, credential: text, passthrough: flag })

const argFields = { name: text, description: text, type: text, required: flag, default: anything, enum: anyList }
const toolFields = { name: text, description: text, security: requirement, outputSchema: anyMapping }

const restTool = struct({
  ...toolFields,
  args: sliceOf(struct({ ...argFields, items: anything, properties: anything, position: text })),
  requestTemplate: struct({
    url: text,
    method: text,
    headers: sliceOf(struct({ key: text, value: text })),
    body: text,
    argsToJsonBody: flag,
    argsToUrlParam: flag,
    argsToFormBody: flag,
    security: requirement,
  }),
  responseTemplate: struct({ body: text, prependBody: text, appendBody: text }),
  errorResponseTemplate: text,
  legacyOnly: anything,
})

const proxyTool = struct({
  ...toolFields,
  args: sliceOf(struct(argFields)),
  requestTemplate: struct({ security: requirement }),
})

const toolSet = struct({
  name: text,
  serverTools: sliceOf(struct({ serverName: text, tools: sliceOf(text) })),
  version: anything,
})

export type Scheme = DecodedValue<typeof scheme>
export type Requirement = DecodedValue<typeof requirement>
export type RestTool = DecodedValue<typeof restTool>
export type RestArg = RestTool['args'][number]
export type ProxyTool = DecodedValue<typeof proxyTool>
export type ToolSet = DecodedValue<typeof toolSet>

export interface Security {
  schemes: Scheme[]
  downstream: Requirement
  upstream: Requirement
}

interface Common {
  root: JsonObject
  /** The keys of `server`, like the root's, are case-sensitive and take any type. */
  server: JsonObject
  name: string
}

export type ComposedConfig = Common & { mode: 'composed'; toolSet: ToolSet }
export type ProxyConfig = Common & { mode: 'proxy'; security: Security; tools: ProxyTool[] }
export type RestConfig = Common & { mode: 'rest'; security: Security; tools: RestTool[] }
export type Config = ComposedConfig | ProxyConfig | RestConfig | (Common & { mode: 'pre-registered' })

function sortKeys(_key: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
}

/** Any value as the text that Higress takes it for. */
export function asText(value: unknown): string {
  if (value === undefined || value === null) return ''
  return typeof value === 'string' ? value : JSON.stringify(value, sortKeys)
}

function readSecurity(server: JsonObject, log: DecodeLog): Security {
  const read = (key: string): Requirement => decode(requirement, dig(server, key), ['server', key], log)
  return {
    schemes: decodeItems(scheme, dig(server, 'securitySchemes'), ['server', 'securitySchemes'], log),
    downstream: read('defaultDownstreamSecurity'),
    upstream: read('defaultUpstreamSecurity'),
  }
}

function misspeltIn(mapping: JsonObject, known: readonly string[], path: Path): Misspelling[] {
  const unknown = Object.keys(mapping).filter((key) => !known.includes(key))
  const absent = known.filter((key) => !Object.hasOwn(mapping, key))
  return misspellingsIn(path, unknown, absent)
}

/** Chooses the mode as Higress does, and reads only what that mode reads. */
export function decodeConfig(value: unknown, log: DecodeLog): Config {
  const root = objectOf(value)
  const server = objectOf(root.server)
  log.misspellings = misspeltIn(root, ROOT_KEYS, []).concat(misspeltIn(server, SERVER_KEYS, ['server']))
  const common = { root, server, name: asText(server.name) }
  if (root.toolSet !== undefined) {
    const set = decode(toolSet, root.toolSet, ['toolSet'], log)
    return { ...common, mode: 'composed', name: set.name, toolSet: set }
  }
  const { tools = null } = root
  if (server.type === 'mcp-proxy') {
    const security = readSecurity(server, log)
    return { ...common, mode: 'proxy', security, tools: decodeItems(proxyTool, tools, ['tools'], log) }
  }
  if (tools === null || (Array.isArray(tools) && tools.length === 0)) return { ...common, mode: 'pre-registered' }
  const security = readSecurity(server, log)
  return { ...common, mode: 'rest', security, tools: decodeItems(restTool, tools, ['tools'], log) }
}
