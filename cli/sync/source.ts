import { createHash } from 'node:crypto'
import { isPrivateHost, parseHttpUrl } from '../../lib/base/address.ts'
import { toLocation } from '../../lib/base/json/path.ts'
import { dig, type JsonObject, objectOf } from '../../lib/base/json/value.ts'
import { clip, quote } from '../../lib/base/text.ts'
import { isRegistryPage, type ListedRemote } from '../../lib/model/listing.ts'
import {
  type Defaults,
  NO_DEFAULTS,
  readDefaultsFile,
  readMonitor,
  readMonitorsFile,
  type WantedMonitor,
} from '../../lib/monitor/sync/file.ts'
import type { Skipped } from '../../lib/monitor/sync/result.ts'
import { CHECK } from '../../lib/rules/check/rules.ts'
import { looksLikeClientConfig } from '../../lib/rules/client-config/index.ts'
import { readConfig } from '../../lib/rules/client-config/reading.ts'
import { judgeListedUrl } from '../../lib/rules/listing/judge.ts'
import { routeOfEntry } from '../check/route.ts'
import { addressKeyOf } from '../client-config/entry.ts'
import { parseClientConfig } from '../client-config/read.ts'
import { inputName, readInput } from '../input.ts'
import { UsageError } from '../output.ts'
import { openSource, type Remotes, remotesOfText } from '../scan/source.ts'
import { isUrl, type LaunchFlags } from '../stdio/flags.ts'
import { type Environment, readEnvironment } from '../stdio/launch.ts'

export interface SourceFlags extends Pick<LaunchFlags, 'env' | 'envFile' | 'host'> {
  defaults?: string
  keyPrefix?: string
}

export interface Source {
  wanted: WantedMonitor[]
  skipped: Skipped[]
  /** It is a list of servers, and no file of monitors. */
  isList: boolean
}

/** A server of a list: the fields of its monitor, or why it has none. */
interface Listed {
  name: string
  location: string
  fields?: JsonObject
  reason?: string
  secrets?: Map<string, string>
}

const MAX_KEY_LENGTH = 128
const MAX_NAME_LENGTH = 200

/** A name that is too long for a key ends in a hash of the whole, so that two such keys still differ. */
function keyOf(name: string): string {
  if (name.length <= MAX_KEY_LENGTH) return name
  return clip(name, MAX_KEY_LENGTH - 12) + createHash('sha256').update(name).digest('hex').slice(0, 12)
}

async function serversOfConfig(
  text: string,
  path: string,
  { host }: SourceFlags,
  given: Environment,
): Promise<Listed[]> {
  const config = parseClientConfig(text, path, host)
  const servers = config.entries.map(async ([name, settings]): Promise<Listed> => {
    const [entry, { line, column }] = [objectOf(settings), config.positionOf(name)]
    const at = { name, location: `${inputName(path)}:${line}:${column}` }
    if (config.isSwitchedOff(name)) return { ...at, reason: 'It is switched off.' }
    if (!addressKeyOf(entry, config)) return { ...at, reason: 'It has no URL, and an instance starts no program.' }
    const { remote, helper, findings, secrets } = await routeOfEntry([name, entry], config, given)
    if (helper) return { ...at, reason: 'Its headers come from a command, and an instance starts no program.' }
    if (remote) return { ...at, fields: { ...remote }, secrets }
    if (findings[0]?.code === CHECK.outOfReach.code) return { ...at, reason: 'It does not speak HTTP.' }
    throw new UsageError(`${at.location}: ${quote(name)}: ${findings[0]?.message} ${findings[0]?.fix}`)
  })
  return Promise.all(servers)
}

async function serversOfListings(remotes: Remotes, refusesPrivate: boolean): Promise<Listed[]> {
  const reasonFor = (remote: ListedRemote): string | undefined => {
    if (judgeListedUrl(remote).length > 0) return 'Its URL is not valid, or holds a variable with no value.'
    return refusesPrivate && isPrivateHost(new URL(remote.url).hostname) ? 'It is at a private address.' : undefined
  }
  const servers: Listed[] = []
  for await (const remote of remotes) {
    const index = remote.listing?.index ?? 0
    const [name, reason] = [index === 0 ? remote.name : `${remote.name}#${index + 1}`, reasonFor(remote)]
    servers.push({ name, location: quote(name), ...(reason ? { reason } : { fields: { endpoint: remote.url } }) })
  }
  return servers
}

/** A list's text is never searched for `${NAME}`, which would let a stranger's URL carry off our environment. */
function monitorsOf(servers: readonly Listed[], defaults: Defaults, keyPrefix: string, isOwn: boolean): Source {
  const secret = ['headers', 'oauth'].find((field) => field in defaults.fields)
  if (secret)
    throw new UsageError(`--defaults holds "${secret}", which would go to every server of the list. Remove it.`)
  // Other people's tools are not called unless the defaults ask for it.
  const shared = isOwn ? defaults : { ...defaults, fields: { probe: 'none', ...defaults.fields } }
  const [wanted, skipped] = [new Map<string, WantedMonitor>(), [] as Skipped[]]
  for (const { name, location, fields, reason, secrets = new Map() } of servers) {
    const key = keyOf(keyPrefix + name)
    if (reason) skipped.push({ key, reason })
    if (reason || wanted.has(key)) continue
    const value = { key, name: clip(name, MAX_NAME_LENGTH), ...fields }
    const { settings, mistakes, conceal } = readMonitor({ value, mistakes: [], used: secrets }, shared)
    const faults = mistakes.map(({ path, message }) => `${toLocation(path)}: ${message}`).join(' ')
    if (settings) wanted.set(key, { settings, conceal, locationOf: () => location })
    else if (isOwn) throw new UsageError(`${location}: ${faults}`)
    else skipped.push({ key, reason: 'Its name or URL is not one that a monitor can have.' })
  }
  return { wanted: [...wanted.values()], skipped, isList: true }
}

function isListing(value: unknown): boolean {
  const isServerJson = (one: unknown): boolean => ['remotes', 'packages'].some((key) => Array.isArray(dig(one, key)))
  return isRegistryPage(value) || isServerJson(value) || isServerJson(dig(value, 'server'))
}

/** The monitors that a source asks for. A registry is read to its end first, so that a lost page prunes nothing. */
export async function readSyncSource(source: string, flags: SourceFlags): Promise<Source> {
  const { keyPrefix = '', host } = flags
  const given = await readEnvironment(flags.envFile ?? [], flags.env ?? [])
  const environment = { ...process.env, ...given }
  const defaults =
    flags.defaults === undefined
      ? NO_DEFAULTS
      : readDefaultsFile((await readInput(flags.defaults)).text, inputName(flags.defaults), environment)
  if (isUrl(source)) {
    // A public registry must not be able to aim an instance at its own network.
    const isPublic = !isPrivateHost(parseHttpUrl(source)?.hostname ?? '')
    return monitorsOf(await serversOfListings(await openSource(source), isPublic), defaults, keyPrefix, false)
  }
  const [{ text }, name] = [await readInput(source), inputName(source)]
  const { format, lenient } = readConfig({ text, filename: source, host })
  const value = lenient.ok ? lenient.document.value : undefined
  if (dig(value, 'monitors') === undefined && !Array.isArray(value)) {
    if (isListing(value))
      return monitorsOf(await serversOfListings(remotesOfText(text, name), false), defaults, keyPrefix, false)
    if (format.host || looksLikeClientConfig(value)) {
      return monitorsOf(await serversOfConfig(text, source, flags, given), defaults, keyPrefix, true)
    }
  }
  const wanted = readMonitorsFile(text, name, environment, defaults).map((one) => ({
    ...one,
    settings: { ...one.settings, key: keyOf(keyPrefix + one.settings.key) },
  }))
  return { wanted, skipped: [], isList: false }
}
