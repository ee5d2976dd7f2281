import { dig, isObject, type JsonObject, objectOf, objectsOf, stringOrNull } from '../base/json/value.ts'

/** What a server.json says about one of its remotes. */
export interface RegistryListing {
  /** The remote's place in `remotes`. */
  index: number
  transport: string | null
  version: string | null
  /** The names of the headers that it tells clients to send. */
  headers: string[]
  /** The names of the URL's declared variables. */
  variables: string[]
}

/** One address from a registry, a server.json or a file of URLs. */
export interface ListedRemote {
  name: string
  /** With each variable that has a value or a default filled in. It may be no URL at all, and may hold credentials. */
  url: string
  /** Absent for a line of a file of URLs, which claims nothing. */
  listing?: RegistryListing
}

const VARIABLE = /\{([^{}]+)\}/g
const OFFICIAL = 'io.modelcontextprotocol.registry/official'

/** The names of the `{variables}` that a URL still holds. */
export function unfilledVariables(url: string): string[] {
  return [...new Set(Array.from(url.matchAll(VARIABLE), ([, name]) => name as string))]
}

function filledUrl({ url, variables }: JsonObject): string {
  const valueFor = (name: string): string | null =>
    stringOrNull(dig(variables, name, 'value') ?? dig(variables, name, 'default'))
  return (stringOrNull(url) ?? '').trim().replace(VARIABLE, (whole, name: string) => valueFor(name) || whole)
}

/** The remotes of a server.json, whatever it holds. */
export function remotesOfServer(server: unknown): ListedRemote[] {
  const { name, version, remotes } = objectOf(server)
  return (Array.isArray(remotes) ? remotes : []).map(objectOf).map((remote, index) => ({
    name: stringOrNull(name) || '(no name)',
    url: filledUrl(remote),
    listing: {
      index,
      transport: stringOrNull(remote.type),
      version: stringOrNull(version),
      headers: objectsOf(remote.headers).flatMap((header) => stringOrNull(header.name) ?? []),
      variables: Object.keys(objectOf(remote.variables)),
    },
  }))
}

/** Whether a value is a page of a registry's API. An empty page may have null for its list. */
export function isRegistryPage(value: unknown): value is JsonObject {
  return isObject(value) && (Array.isArray(value.servers) || (value.servers === null && isObject(value.metadata)))
}

/** The remotes on a registry's page, less those of deleted listings and of versions whose successor is on the page. */
export function remotesOfPage(page: JsonObject): ListedRemote[] {
  const entries = objectsOf(page.servers).map((entry) => {
    const { status, isLatest } = objectOf(dig(entry, '_meta', OFFICIAL))
    return { server: isObject(entry.server) ? entry.server : entry, status, isLatest }
  })
  const withLatest = new Set(entries.filter(({ isLatest }) => isLatest === true).map(({ server }) => server.name))
  return entries
    .filter(
      ({ server, status, isLatest }) => status !== 'deleted' && (isLatest !== false || !withLatest.has(server.name)),
    )
    .flatMap(({ server }) => remotesOfServer(server))
}
