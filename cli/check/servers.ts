import { basename, dirname, relative, resolve } from 'node:path'
import { groupBy } from '../../lib/base/collections.ts'
import { dig, isObject, type JsonObject, objectOf, objectsOf } from '../../lib/base/json/value.ts'
import { parseJson } from '../../lib/base/parse/json.ts'
import { positionsIn } from '../../lib/base/parse/positions.ts'
import { likelyMeant } from '../../lib/base/spelling.ts'
import { listSome, plural, quote } from '../../lib/base/text.ts'
import type { Finding } from '../../lib/model/finding.ts'
import { type ListedRemote, remotesOfServer, unfilledVariables } from '../../lib/model/listing.ts'
import { findingAt, isError, type Problem } from '../../lib/model/rule.ts'
import { CHECK } from '../../lib/rules/check/rules.ts'
import type { McpHost } from '../../lib/rules/client-config/hosts.ts'
import { checkClientConfig, looksLikeClientConfig } from '../../lib/rules/client-config/index.ts'
import { RULES as CONFIG } from '../../lib/rules/client-config/rules.ts'
import { toolFilterOf } from '../client-config/entry.ts'
import { type ClientConfig, noServersText, otherProjectsText, readClientConfig } from '../client-config/read.ts'
import { inputName, readInput } from '../input.ts'
import { UsageError } from '../output.ts'
import { isUrl } from '../stdio/flags.ts'
import type { Environment } from '../stdio/launch.ts'
import { routeOfEntry, routeOfListing, type ServerRoute } from './route.ts'

/** A server that a file names. */
export interface NamedServer {
  /** Unique among the files. */
  name: string
  /** The name in its own file. */
  ownName: string
  file: string
  line: number
  /** Servers with the same `set` are loaded together. */
  set: string
  host?: McpHost
  project: string
  disabled: boolean
  loadsTool(name: unknown): boolean
  route: ServerRoute
  listed?: ListedRemote
}

export interface ServersOfFile {
  host?: McpHost
  /** From `--env` and `--env-file`. */
  given: Environment
}

interface ServerList {
  servers: NamedServer[]
  findings: Finding[]
}

/** A remote of a server.json with the `{variables}` that were given. */
function withGiven(remote: JsonObject, given: Environment): JsonObject {
  const names = unfilledVariables(String(remote.url)).filter((name) => Object.hasOwn(given, name))
  const values = Object.fromEntries(names.map((name) => [name, { value: given[name] }]))
  return { ...remote, variables: { ...objectOf(remote.variables), ...values } }
}

function serversOfListing(text: string, file: string, given: Environment): NamedServer[] | undefined {
  const parsed = parseJson(text, { comments: true, trailingCommas: true })
  const value = parsed.ok ? parsed.document.value : undefined
  if (!parsed.ok || !isObject(value) || looksLikeClientConfig(value)) return undefined
  if (!('remotes' in value || 'packages' in value || basename(file) === 'server.json')) return undefined
  const written = objectsOf(value.remotes).map((remote) => withGiven(remote, given))
  if (written.length === 0) {
    throw new UsageError(`${file} lists no remotes. To check a package, run: mcp-lookout validate -- COMMAND`)
  }
  const positionAt = positionsIn(text)
  return remotesOfServer({ ...value, remotes: written }).map((listed, index) => ({
    name: index === 0 ? listed.name : `${listed.name}#${index + 1}`,
    ownName: listed.name,
    file,
    line: positionAt(parsed.document.offsetOf(['remotes', index])).line,
    // The remotes are ways to one server, and a client uses one of them.
    set: `${file}#${index}`,
    project: process.cwd(),
    disabled: false,
    loadsTool: () => true,
    route: routeOfListing(listed, dig(written, index, 'headers'), given),
    listed,
  }))
}

/** What to say of a config as a whole. Throws a `UsageError` if it has servers, but none where its host looks. */
function fileFindings(config: ClientConfig, problems: readonly Problem[], file: string): Finding[] {
  const errors = problems.filter(isError)
  if (config.entries.length === 0) {
    const misplaced = problems.find(({ rule, severity }) => rule === CONFIG.serversKey && severity !== 'info')
    if (misplaced) throw new UsageError(`${noServersText(config, file)} ${misplaced.message}`)
    return [findingAt(CHECK.noServers, 'config', noServersText(config, file), { file })]
  }
  const message = `${file} has ${plural(errors.length, 'error')}, so a server that passes here may not be loaded. ${errors[0]?.message}`
  return [
    ...(errors.length > 0 ? [findingAt(CHECK.configErrors, 'config', message, { file })] : []),
    ...(config.otherProjects.length > 0
      ? [findingAt(CHECK.otherProjects, 'config', otherProjectsText(config), { file })]
      : []),
  ]
}

async function readFile(path: string, { host, given }: ServersOfFile): Promise<ServerList> {
  if (isUrl(path)) throw new UsageError('check takes files. To check one server, run: mcp-lookout validate URL')
  const [file, source] = [inputName(path), await readInput(path)]
  const listed = serversOfListing(source.text, file, given)
  if (listed) return { servers: listed, findings: [] }
  const config = readClientConfig(source.text, path, host)
  const servers = config.entries.map(async ([name, settings]): Promise<NamedServer> => {
    const entry = objectOf(settings)
    return {
      name,
      ownName: name,
      file,
      line: config.positionOf(name).line,
      set: config.format.label,
      host: config.format.host,
      project: config.project,
      disabled: config.isSwitchedOff(name),
      loadsTool: toolFilterOf(entry),
      route: await routeOfEntry([name, entry], config, given),
    }
  })
  const { problems } = checkClientConfig({ ...source, filename: resolve(path), host })
  return { servers: await Promise.all(servers), findings: fileFindings(config, problems, file) }
}

/** A name that two files use gets its file after it. A lock holds the result, so it is as free of folders as it can be. */
function withUniqueNames(servers: NamedServer[]): NamedServer[] {
  const short = ({ file }: NamedServer): string => {
    const folder = basename(dirname(resolve(file)))
    return folder.startsWith('.') ? `${folder}/${basename(file)}` : basename(file)
  }
  const long = ({ file }: NamedServer): string => relative('.', file).replaceAll('\\', '/')
  const byName = groupBy(servers, ({ name }) => name)
  return servers.map((server) => {
    const namesakes = byName.get(server.name) ?? []
    if (namesakes.length < 2) return server
    const label = new Set(namesakes.map(short)).size === namesakes.length ? short : long
    return { ...server, name: `${server.name} (${label(server)})` }
  })
}

/** Reads every file. Nothing is started or contacted, so that a mistake in one costs no server a request. */
export async function readServers(paths: readonly string[], reading: ServersOfFile): Promise<ServerList> {
  const lists: ServerList[] = []
  for (const path of new Map(paths.map((path) => [resolve(path), path])).values())
    lists.push(await readFile(path, reading))
  const [servers, findings] = [lists.flatMap((list) => list.servers), lists.flatMap((list) => list.findings)]
  if (servers.length === 0) throw new UsageError(findings.map(({ message }) => message).join('\n'))
  return { servers: withUniqueNames(servers), findings }
}

/** The servers that `--only` names, or else all that are switched on. */
export function chooseServers(all: readonly NamedServer[], only: readonly string[] | undefined): ServerList {
  if (!only) {
    const off = all.filter(({ disabled }) => disabled).map(({ name }) => quote(name))
    if (off.length === all.length)
      throw new UsageError('Every server is switched off. To check one anyway, give --only NAME.')
    const findings =
      off.length > 0 ? [findingAt(CHECK.disabled, 'servers', `Switched off, so not checked: ${listSome(off)}.`)] : []
    return { servers: all.filter(({ disabled }) => !disabled), findings }
  }
  const names = [...new Set(all.flatMap(({ name, ownName }) => [ownName, name]))]
  for (const wanted of only.filter((name) => !names.includes(name))) {
    const meant = likelyMeant(wanted, names)
    const hint = meant
      ? `Did you mean ${quote(meant)}?`
      : `There are ${listSome(
          names.map((name) => quote(name)),
          20,
        )}.`
    throw new UsageError(`--only: there is no server ${quote(wanted)}. ${hint}`)
  }
  return { servers: all.filter(({ name, ownName }) => only.includes(name) || only.includes(ownName)), findings: [] }
}
