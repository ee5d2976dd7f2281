import { JSONC } from '../../base/parse/json.ts'
import type { Rule } from '../../model/rule.ts'
import {
  anyObject,
  anything,
  arrayOf,
  boolean,
  type Fields,
  type FixedShape,
  mapOf,
  number,
  string,
} from '../../model/shape/shapes.ts'
import type { McpHost } from './hosts.ts'
import { RULES } from './rules.ts'

export type ServerKind = 'local' | 'remote'

/** How a host reads its config. */
export interface Format {
  host?: McpHost
  label: string
  syntax: { toml?: boolean; comments?: boolean; trailingCommas?: boolean }
  /** The top-level key that holds the servers. */
  top: string
  /** The keys of an entry, by the transport that reads them. */
  keys: Record<ServerKind | 'shared', Fields>
  /** The values of `type`. Absent where the host infers the transport. */
  types?: Readonly<Record<string, ServerKind>>
  /** The keys that each give a remote server's address. */
  addresses: readonly string[]
  /** URL schemes beside http and https. */
  schemes?: readonly string[]
  /** Matches the whole of each reference that the host expands. Absent where values are literal. */
  variables?: RegExp
  /** How to pass the environment variable NAME without writing its value. */
  reference?: string
  /** The host starts servers from a folder that has nothing to do with the user's project. */
  hasNoProject?: boolean
  /** The host expands a leading `~`, or is not known to leave it. */
  mayExpandHome?: boolean
  /** The file has no other settings with a command, so whatever has one is a server. */
  holdsLittleElse?: boolean
}

/** The items of a list or a map of strings are told apart by this, since they have a message of their own. */
export const ONLY_STRINGS = 'only strings'

function stringsIn(holder: typeof mapOf, expected: string, rule?: Rule, hasType = string.hasType): FixedShape {
  return { ...holder({ expected: ONLY_STRINGS, rule, hasType }), expected, rule }
}

const strings = stringsIn(arrayOf, 'an array of strings')
const argumentList = stringsIn(arrayOf, 'an array of strings', RULES.args)
const stringMap = stringsIn(mapOf, 'an object of strings', RULES.env)
const isVsCodeVariable = (value: unknown): boolean => value === null || ['string', 'number'].includes(typeof value)
const vsCodeEnv = stringsIn(mapOf, stringMap.expected, RULES.env, isVsCodeVariable)

export const ZED_COMMAND: Fields = { path: string, args: argumentList, env: stringMap, timeout: anything }
const PROCESS: Fields = { command: string, args: argumentList, env: stringMap }
const ENDPOINT: Fields = { url: string, headers: stringMap }
const STANDARD_TYPES = { stdio: 'local', http: 'remote', sse: 'remote' } as const
const GLOBAL_FILE = { hasNoProject: true, holdsLittleElse: true }
const dollar = (name: string): string => `\${${name}}`

const SHELL_STYLE = /[A-Za-z_]\w*(?::-.*)?/.source
const EDITOR_STYLE = /env:.+|userHome|workspaceFolder(?:Basename)?|pathSeparator|\//.source
const VSCODE_ONLY =
  /(?:input|config|command|workspaceFolder(?:Basename)?|extensionInstallFolder):.+|workspaceRoot|cwd|execPath|(?:relativeF|f)ile(?:[A-Z]\w*)?|lineNumber|columnNumber|selectedText|defaultBuildTask/
    .source

/** Unless it says otherwise, a host reads strict JSON, with its servers under `mcpServers` and their address in `url`. */
function format(host: McpHost, label: string, own: Pick<Format, 'keys'> & Partial<Format>): Format {
  return { host, label, syntax: {}, top: 'mcpServers', addresses: ['url'], ...own }
}

export const FORMATS: Record<McpHost, Format> = {
  'claude-code': format('claude-code', 'Claude Code', {
    keys: {
      local: PROCESS,
      remote: { ...ENDPOINT, headersHelper: string, oauth: anyObject },
      shared: { type: anything, timeout: anything, alwaysLoad: anything },
    },
    types: { ...STANDARD_TYPES, 'streamable-http': 'remote', ws: 'remote' },
    schemes: ['ws', 'wss'],
    variables: new RegExp(`^\\$\\{(?!workspaceFolder\\}|userHome\\})${SHELL_STYLE}\\}$`),
    reference: dollar('NAME'),
  }),
  'claude-desktop': format('claude-desktop', 'Claude Desktop', {
    ...GLOBAL_FILE,
    // The remote keys get one finding of their own, that this host starts local servers only.
    keys: { local: PROCESS, remote: ENDPOINT, shared: { type: anything } },
  }),
  vscode: format('vscode', 'VS Code', {
    mayExpandHome: true,
    syntax: JSONC,
    top: 'servers',
    keys: {
      local: { ...PROCESS, env: vsCodeEnv, envFile: string, cwd: string, sandboxEnabled: boolean, sandbox: anyObject },
      remote: { ...ENDPOINT, oauth: anything },
      shared: { type: anything, dev: anyObject, gallery: anything, version: anything },
    },
    types: STANDARD_TYPES,
    schemes: ['unix', 'pipe'],
    variables: new RegExp(`^\\$\\{(?:${EDITOR_STYLE}|${VSCODE_ONLY})\\}$`),
    reference: dollar('env:NAME'),
  }),
  cursor: format('cursor', 'Cursor', {
    mayExpandHome: true,
    holdsLittleElse: true,
    keys: {
      local: { ...PROCESS, envFile: anything },
      remote: { ...ENDPOINT, auth: anything },
      shared: { type: anything },
    },
    variables: new RegExp(`^\\$\\{(?:${EDITOR_STYLE})\\}$`),
    reference: dollar('env:NAME'),
  }),
  'gemini-cli': format('gemini-cli', 'Gemini CLI', {
    syntax: { comments: true },
    keys: {
      local: { ...PROCESS, cwd: string },
      remote: {
        ...ENDPOINT,
        httpUrl: string,
        tcp: string,
        oauth: anyObject,
        authProviderType: string,
        targetAudience: string,
        targetServiceAccount: string,
      },
      shared: {
        type: anything,
        timeout: number,
        trust: boolean,
        description: string,
        includeTools: strings,
        excludeTools: strings,
        extension: anything,
      },
    },
    types: STANDARD_TYPES,
    addresses: ['httpUrl', 'url', 'tcp'],
    variables: new RegExp(`^\\$(?:\\w+|\\{(?!workspaceFolder\\}|userHome\\})${SHELL_STYLE}\\})$`),
    reference: dollar('NAME'),
  }),
  codex: format('codex', 'Codex', {
    syntax: { toml: true },
    top: 'mcp_servers',
    keys: {
      local: { ...PROCESS, env_vars: anything, cwd: string },
      remote: { url: string, bearer_token_env_var: string, http_headers: stringMap, env_http_headers: stringMap },
      shared: {
        enabled: boolean,
        required: boolean,
        startup_timeout_sec: number,
        startup_timeout_ms: number,
        tool_timeout_sec: number,
        enabled_tools: strings,
        disabled_tools: strings,
        scopes: strings,
        oauth_resource: string,
        tools: anyObject,
        auth: anything,
        oauth: anything,
        environment_id: anything,
        supports_parallel_tool_calls: anything,
        default_tools_approval_mode: anything,
      },
    },
  }),
  zed: format('zed', 'Zed', {
    mayExpandHome: true,
    syntax: JSONC,
    top: 'context_servers',
    keys: {
      local: PROCESS,
      remote: { ...ENDPOINT, oauth: anything },
      shared: { enabled: boolean, settings: anything, source: anything, timeout: anything, remote: anything },
    },
  }),
  opencode: format('opencode', 'opencode', {
    syntax: JSONC,
    top: 'mcp',
    keys: {
      local: { command: argumentList, environment: stringMap, cwd: anything },
      remote: { ...ENDPOINT, oauth: anything },
      shared: { type: anything, enabled: boolean, timeout: number },
    },
    types: { local: 'local', remote: 'remote' },
    variables: /^\{(?:env|file):.+\}$/,
    reference: '{env:NAME}',
  }),
  cline: format('cline', 'Cline', {
    ...GLOBAL_FILE,
    keys: {
      local: { ...PROCESS, cwd: string },
      remote: ENDPOINT,
      shared: { type: anything, transportType: string, autoApprove: strings, disabled: boolean, timeout: number },
    },
    types: { stdio: 'local', streamableHttp: 'remote', http: 'remote', sse: 'remote' },
    variables: /^\$\{env:.+\}$/,
    reference: dollar('env:NAME'),
  }),
  antigravity: format('antigravity', 'Antigravity', {
    ...GLOBAL_FILE,
    keys: {
      local: { ...PROCESS, cwd: string },
      remote: { serverUrl: string, headers: stringMap, authProviderType: string, oauth: anyObject },
      shared: { type: anything, disabled: boolean, disabledTools: strings },
    },
    addresses: ['serverUrl'],
    schemes: ['ws', 'wss'],
  }),
  windsurf: format('windsurf', 'Windsurf', {
    ...GLOBAL_FILE,
    keys: {
      local: PROCESS,
      remote: { serverUrl: string, ...ENDPOINT, oauth: anything },
      shared: { type: anything, disabled: anything, disabledTools: anything, registry: anything },
    },
    addresses: ['serverUrl', 'url'],
    variables: /^\$\{(?:env|file):.+\}$/,
    reference: dollar('env:NAME'),
  }),
}

/** Keys of hosts beyond ours that also read `mcpServers`. */
const OTHER_HOSTS_KEYS = ['alwaysAllow', 'transport', 'tools', 'inputs']
const SHARED_TOP_KEYS = Object.values(FORMATS)
  .filter(({ top }) => top === 'mcpServers')
  .flatMap(({ keys }) => Object.values(keys).flatMap(Object.keys))

/** An `mcpServers` file of an unknown host. It allows whatever any host that reads such a file allows. */
export const ANY_HOST: Format = {
  label: 'the host',
  syntax: { comments: true },
  top: 'mcpServers',
  keys: {
    local: {},
    remote: {},
    shared: {
      ...Object.fromEntries([...SHARED_TOP_KEYS, ...OTHER_HOSTS_KEYS].map((key) => [key, anything])),
      ...PROCESS,
      ...ENDPOINT,
    },
  },
  addresses: ['url', 'httpUrl', 'tcp', 'serverUrl'],
  schemes: ['ws', 'wss'],
  variables: new RegExp(`^\\$\\w+$|^\\$\\{(?:${SHELL_STYLE}|${EDITOR_STYLE}|(?:input|file):.+)\\}$`),
}
