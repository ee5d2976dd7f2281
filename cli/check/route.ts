import { parseHttpUrl } from '../../lib/base/address.ts'
import { dig, type JsonObject, listOf, objectsOf } from '../../lib/base/json/value.ts'
import { MIN_KEY_LENGTH } from '../../lib/base/path-keys.ts'
import { isSecretName } from '../../lib/base/secret-names.ts'
import { listSome, quote } from '../../lib/base/text.ts'
import type { Finding } from '../../lib/model/finding.ts'
import { type ListedRemote, unfilledVariables } from '../../lib/model/listing.ts'
import { findingAt, type Rule } from '../../lib/model/rule.ts'
import { CHECK } from '../../lib/rules/check/rules.ts'
import type { Declared } from '../../lib/rules/check/transport.ts'
import { judgeListedUrl } from '../../lib/rules/listing/judge.ts'
import { addressKeyOf, launchOf, type Remote, remoteOf, startupMsOf } from '../client-config/entry.ts'
import type { ClientConfig } from '../client-config/read.ts'
import { MissingValue, variablesOf } from '../client-config/variables.ts'
import { UsageError } from '../output.ts'
import type { Environment, Launch } from '../stdio/launch.ts'
import { helperLaunch } from './headers-helper.ts'

/** How to reach a server. With neither a launch nor a remote, the findings say why there is no way. */
export interface ServerRoute {
  launch?: Launch
  remote?: Remote
  /** The command that gives further headers for the remote. */
  helper?: Launch
  /** What a config says of the remote's transport. */
  declared?: Declared
  /** The time that the host gives the server to start, if the entry sets one. */
  startupMs?: number
  findings: Finding[]
  /** The name of each variable that holds a secret, by its value. */
  secrets?: Map<string, string>
}

const entryFinding = (rule: Rule, message: string): Finding => findingAt(rule, 'config', message)

export const noRoute = (rule: Rule, message: string): ServerRoute => ({ findings: [entryFinding(rule, message)] })

function unsetText(names: readonly string[]): string {
  return `${listSome(names.map((name) => quote(name)))} ${names.length === 1 ? 'has' : 'have'} no value`
}

function secretsAmong(values: Iterable<[value: string, name: string]>): Map<string, string> {
  return new Map([...values].filter(([value, name]) => value.length >= MIN_KEY_LENGTH && isSecretName(name)))
}

/** An input is for the servers that name it. The other variables are the host's environment, which all inherit. */
function inheritedOf(given: Environment, config: ClientConfig): Environment {
  const inputs = new Set(listOf(config.inputs).map((input) => dig(input, 'id')))
  return Object.fromEntries(Object.entries(given).filter(([name]) => !inputs.has(name)))
}

function helperOf(
  [name, { headersHelper }]: [string, JsonObject],
  { endpoint }: Remote,
  config: ClientConfig,
  given: Environment,
): Launch | undefined {
  const { format, project, hostEnvironment } = config
  if (!headersHelper || typeof headersHelper !== 'string' || (format.host ?? 'claude-code') !== 'claude-code')
    return undefined
  const own = { CLAUDE_CODE_MCP_SERVER_NAME: name, CLAUDE_CODE_MCP_SERVER_URL: endpoint }
  return helperLaunch(headersHelper, project, { ...inheritedOf(given, config), ...hostEnvironment, ...own })
}

function remoteRoute(named: [string, JsonObject], key: string, config: ClientConfig, given: Environment): ServerRoute {
  const [[, entry], variables] = [named, variablesOf(config, given)]
  const remote = remoteOf(entry, key, variables)
  // A request with half a credential could only be refused, and may count as a failed login.
  if (variables.unset.size > 0) {
    return noRoute(CHECK.unsetVariable, `${unsetText([...variables.unset])}, so the server was not contacted.`)
  }
  const scheme = key === 'tcp' ? key : /^(wss?|unix|pipe):/i.exec(remote.endpoint)?.[1]
  if (scheme) return noRoute(CHECK.outOfReach, `The server is reached over ${quote(scheme)}, which we do not speak.`)
  if (!parseHttpUrl(remote.endpoint)) return noRoute(CHECK.badEntry, `"${key}" is no HTTP or HTTPS URL.`)
  return {
    remote,
    helper: helperOf(named, remote, config, given),
    declared: { host: config.format.host, addressKey: key, type: entry.type ?? entry.transportType },
    findings: [],
    secrets: secretsAmong(variables.used),
  }
}

async function launchRoute(
  named: [string, JsonObject],
  config: ClientConfig,
  given: Environment,
): Promise<ServerRoute> {
  const variables = variablesOf(config, given)
  const own = await launchOf(named, config, variables)
  // A shell or a bridge expands an argument from the entry's own environment.
  const unset = [...variables.unset].filter((name) => !own.env[name] || own.env[name].includes(name))
  const message = `${unsetText(unset)}. The server was started without, as its host would start it.`
  return {
    launch: { ...own, env: { ...inheritedOf(given, config), ...own.env } },
    findings: unset.length > 0 ? [entryFinding(CHECK.unsetVariable, message)] : [],
    secrets: secretsAmong(variables.used),
  }
}

/** The route of a client config's entry. A fault in the entry is a finding, so that it hides no other server. */
export async function routeOfEntry(
  named: [string, JsonObject],
  config: ClientConfig,
  given: Environment,
): Promise<ServerRoute> {
  const [, entry] = named
  const key = addressKeyOf(entry, config)
  if (!key && !entry.command && config.format.host === 'zed' && entry.source !== 'custom') {
    return noRoute(CHECK.outOfReach, 'An extension of Zed starts this server, and the config does not say how.')
  }
  if (config.format.host === 'opencode' && Object.keys(entry).join() === 'enabled') {
    return noRoute(CHECK.outOfReach, 'The entry only switches on a server that another config of opencode defines.')
  }
  try {
    const route = key ? remoteRoute(named, key, config, given) : await launchRoute(named, config, given)
    return { ...route, startupMs: startupMsOf(entry) }
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    // A command that is there fails only for want of an input or a file of variables.
    return noRoute(error instanceof MissingValue || entry.envFile ? CHECK.unsetVariable : CHECK.badEntry, error.message)
  }
}

/** The route of a server.json's remote. It sends each listed header whose value is known. */
export function routeOfListing(listed: ListedRemote, headers: unknown, given: Environment): ServerRoute {
  const findings = judgeListedUrl(listed)
  if (findings.length > 0) return { findings }
  const known = objectsOf(headers).flatMap(({ name, value, default: fallback, variables }) => {
    const template = value ?? fallback
    if (typeof name !== 'string' || typeof template !== 'string') return []
    const filled = unfilledVariables(template).map((variable) => {
      const declared = dig(variables, variable, 'value') ?? dig(variables, variable, 'default')
      return [`{${variable}}`, dig(given, variable) ?? declared] as const
    })
    if (filled.some(([, text]) => typeof text !== 'string')) return []
    return [[name, filled.reduce((text, [from, to]) => text.replaceAll(from, () => String(to)), template)]]
  })
  const secrets = secretsAmong(Object.entries(given).map(([name, value]) => [value, name]))
  return { remote: { endpoint: listed.url, headers: Object.fromEntries(known) }, findings, secrets }
}
