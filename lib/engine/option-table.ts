import { LIMITS } from '../base/limits.ts'
import { PROBE_POLICIES } from '../client/policy.ts'
import type { OAuthOptions } from '../model/grant.ts'
import { REVISIONS } from '../model/revisions.ts'
import { HOSTS } from '../rules/client-config/hosts.ts'
import { BUILT_IN_PROFILES } from '../rules/providers/choose.ts'
import { MAX_PROFILES } from '../rules/providers/profile.ts'
import { LINT_TYPES, type RuleSetting } from './lint/types.ts'

// Every option is declared here, as plain data, so that the lint command can start without zod. The library's checks,
// the API's bodies and queries, the /mcp tools, the config file and the flags are all made from these tables.

/** The kinds of value. Each front knows how to read each kind. */
export interface OptionValues {
  text: string
  switch: boolean
  count: number
  list: string[]
  /** A list whose items hold no comma or space, so that one flag can give several. */
  words: string[]
  endpoint: string
  timeout: number
  headers: Record<string, string>
  oauth: OAuthOptions
  ruleSettings: Record<string, RuleSetting>
  profiles: unknown[] | Record<string, unknown>
}

export type OptionKind = keyof OptionValues

export interface OptionSpec {
  /** A kind of value, or the choices. */
  takes: OptionKind | readonly string[]
  required?: true
  /** The limit on a number, or on the length of a text or a list. */
  max?: number
  /** A lower limit for an instance, which serves many callers. */
  instanceMax?: number
  /** The description in the API reference. */
  about: string
  /** The description for a model. The /mcp tools offer only the options that have one. */
  forModel?: string
  flag?: readonly [syntax: string, help: string]
}

export type OptionTable = Record<string, OptionSpec>

export type ValueOf<Spec extends OptionSpec> = Spec['takes'] extends OptionKind
  ? OptionValues[Spec['takes']]
  : Spec['takes'][number]

const INSTANCE_TIMEOUT_MS = 30_000

export const LIVE_OPTIONS = {
  endpoint: {
    takes: 'endpoint',
    required: true,
    about: 'The URL of the MCP endpoint. Its query and userinfo count as credentials.',
    forModel: 'The URL of the MCP endpoint, such as https://example.com/mcp.',
  },
  timeout: {
    takes: 'timeout',
    instanceMax: INSTANCE_TIMEOUT_MS,
    about: `For one request, in milliseconds (${LIMITS.defaultTimeoutMs} by default). A run ends within three times this.`,
    forModel: `For one request, in milliseconds. ${LIMITS.defaultTimeoutMs} by default, ${INSTANCE_TIMEOUT_MS} at most.`,
    flag: ['--timeout <ms>', `for one request (default: ${LIMITS.defaultTimeoutMs})`],
  },
  headers: {
    takes: 'headers',
    about: "Sent to the endpoint's origin only, and masked in every result.",
    forModel: 'Headers for that server, such as Authorization.',
    flag: ['-H, --header <header>', "a header for the server, as 'Name: value', or @FILE with one a line (repeatable)"],
  },
  oauth: {
    takes: 'oauth',
    about: 'An OAuth client. With `refreshToken` it uses that grant, and otherwise client credentials.',
  },
  concurrency: {
    takes: 'count',
    instanceMax: LIMITS.inFlight,
    about: 'Requests in flight at once.',
    flag: ['--concurrency <n>', `requests in flight at once (default: ${LIMITS.inFlight})`],
  },
} as const satisfies OptionTable

export const PROBE_OPTIONS = {
  probe: {
    takes: PROBE_POLICIES,
    about: 'Which tools are called, without payment, to find their prices. `auto`, or `read-only` with credentials.',
    forModel: 'Which tools to call to find prices. "all" needs the admin token.',
    flag: ['--probe <policy>', 'which tools to call, without payment, to find prices'],
  },
  probeTools: {
    takes: 'list',
    max: LIMITS.toolCalls,
    about: 'Tools to call besides those of `probe`.',
    forModel: 'Further tools to call. Needs the admin token.',
    flag: ['--probe-tool <name>', 'call this tool too, even if it may change things (repeatable)'],
  },
} as const satisfies OptionTable

/** The options that choose the rules. None has a default here, which would hide the config file's value. */
export const LINT_OPTIONS = {
  targets: {
    takes: 'words',
    max: MAX_PROFILES,
    about: 'The providers and hosts that tools must work with, such as `anthropic` and `openai`.',
    forModel: `Providers and hosts that the tools must work with: ${BUILT_IN_PROFILES.map(({ id }) => id).join(', ')}.`,
    flag: ['--target <a,b>', 'providers and hosts that the tools must work with, such as anthropic,openai'],
  },
  portable: {
    takes: 'switch',
    about: 'Adds the target `generic-strict`, which is what every major provider accepts, and your own profiles.',
    flag: ['--portable', 'require what every major provider accepts'],
  },
  mode: {
    takes: ['default', 'strict'],
    about: "`strict` adds the constraints of each target's strict mode.",
    flag: ['--mode <mode>', "strict adds each target's strict mode"],
  },
  maxTokens: {
    takes: 'count',
    about: 'More tokens than this, in all the tools together, is an error. The count is an estimate.',
    forModel: 'Fail if the tools together take more tokens than this.',
    flag: ['--max-tokens <n>', 'fail if the tools together take more tokens than this (an estimate)'],
  },
  rules: {
    takes: 'ruleSettings',
    about: 'Another severity for a rule, or `off`, by its code.',
    flag: ['--rule <code=level>', 'set a rule to error, warn, info or off (repeatable)'],
  },
  profiles: {
    takes: 'profiles',
    max: MAX_PROFILES,
    about: 'Your own profiles, as a list or by id, which `targets` can then name.',
  },
} as const satisfies OptionTable

export const VALIDATE_OPTIONS = {
  ...LIVE_OPTIONS,
  ...LINT_OPTIONS,
  ...PROBE_OPTIONS,
  malformed: {
    takes: 'switch',
    about: 'Also send broken bodies, last. They end the process of some servers. An instance needs its admin token.',
    flag: ['--malformed', 'also send broken bodies, which end the process of some servers'],
  },
} as const satisfies OptionTable

export const COMPLIANCE_OPTIONS = {
  ...LIVE_OPTIONS,
  suite: {
    takes: ['core', 'full'],
    about: '`core` (the default) is six probes. `full` is all that apply.',
    forModel: 'Six probes (the default), or all that apply, which may send broken bodies that end a fragile server.',
    flag: ['--suite <suite>', 'six probes, or all that apply, with broken bodies (default: core)'],
  },
  malformed: {
    takes: 'switch',
    about: 'False keeps the broken bodies out of the `full` suite. An instance needs its admin token to send them.',
    flag: ['--no-malformed', 'keep the broken bodies out of the full suite'],
  },
} as const satisfies OptionTable

export const LINT_FILE_OPTIONS = {
  text: { takes: 'text', required: true, about: "The file's content.", forModel: 'The whole text to check.' },
  filename: {
    takes: 'text',
    max: 4096,
    about: 'Becomes the `file` of each finding, and tells which host reads a client config.',
    forModel: "The file's path, which tells a client config's host.",
  },
  type: {
    takes: LINT_TYPES,
    about: 'Detected from the shape when absent.',
    forModel: 'What the text is. Detected when absent.',
    flag: ['--type <type>', 'what the files hold (default: detected)'],
  },
  host: {
    takes: HOSTS,
    about: 'The program that reads a client config. Inferred from `filename` when absent.',
    forModel: 'The host that reads a client config.',
    flag: ['--host <host>', 'who reads a client config (default: by its path)'],
  },
  protocolVersion: {
    takes: REVISIONS,
    about: 'The MCP revision to judge by. When absent, the one that the file shows, or else 2025-11-25.',
    forModel: 'The MCP revision to judge by.',
    flag: ['--protocol-version <revision>', 'the MCP revision to judge by'],
  },
  method: {
    takes: 'text',
    about:
      'For a JSON-RPC response, the method that it answers. When absent, the one that its tools or payment request show.',
    forModel: 'The method that a JSON-RPC response answers.',
    flag: ['--method <method>', 'for a JSON-RPC response, the method that it answers'],
  },
  ...LINT_OPTIONS,
} as const satisfies OptionTable

export const MESSAGE_OPTIONS = {
  text: { takes: 'text', required: true, about: 'The JSON text of one message, or of one tool definition.' },
  protocolVersion: {
    takes: REVISIONS,
    required: true,
    about: 'The MCP revision to check against.',
    flag: ['--protocol-version <version>', 'the MCP revision to check against'],
  },
  mode: {
    takes: ['message', 'tool'],
    about: '`tool` for a tool definition. The default is `message`.',
    flag: ['--mode <mode>', 'what the file holds (default: message)'],
  },
  method: {
    takes: 'text',
    about: 'For a response, the method of the request that it answers.',
    flag: ['--method <method>', 'for a response, the method of the request that it answers'],
  },
} as const satisfies OptionTable

export const HIGRESS_OPTIONS = {
  text: { takes: 'text', required: true, about: 'The config, as YAML or JSON.' },
  ...LINT_OPTIONS,
} as const satisfies OptionTable
