import type { Path } from '../../base/json/path.ts'
import { dig, isObject, listOf } from '../../base/json/value.ts'
import { type Field, fieldOf, itemsOf } from './field.ts'

const MANIFEST_KEYS = 'name title description version repository websiteUrl icons packages remotes _meta'.split(' ')

/** A manifest without packages or remotes looks much like a tool or a package.json. */
function isMinimal(value: Record<string, unknown>, name: string): boolean {
  const isNamespaced = /^[\w-]+\.[^\s/]+\/[^\s/]+$/.test(name)
  if (isNamespaced && ('version' in value || 'description' in value)) return true
  if (!Object.keys(value).every((key) => MANIFEST_KEYS.includes(key))) return false
  if (isNamespaced || (/^[^@].*\//.test(name) && 'version' in value)) return true
  const hasEmptyList = [value.packages, value.remotes].some((list) => Array.isArray(list) && list.length === 0)
  return hasEmptyList || 'websiteUrl' in value || dig(value, 'repository', 'source') !== undefined
}

function isManifest(value: unknown): boolean {
  if (!isObject(value)) return false
  const { $schema, name } = value
  if (typeof $schema === 'string' && /server\.schema\.json|modelcontextprotocol\.io\/.*server\.json/.test($schema)) {
    return true
  }
  const holds = (key: string, ...marks: string[]): boolean =>
    listOf(value[key]).some((item) => marks.some((mark) => dig(item, mark) !== undefined))
  if (holds('packages', 'registryType', 'registry_type', 'registry_name', 'transport')) return true
  if (typeof name !== 'string' || 'inputSchema' in value) return false
  return holds('remotes', 'type', 'url') || holds('packages', 'identifier') || isMinimal(value, name)
}

function unwrapped(entry: Field): Field {
  const server = fieldOf(entry, 'server')
  return isObject(server.value) && dig(entry.value, 'name') === undefined ? server : entry
}

/** The manifests in a file: itself, or those in the registry's `{ server }` or `{ servers }`. */
export function manifestsIn(value: unknown): Field[] {
  const root: Field = { value, path: [] }
  const servers = fieldOf(root, 'servers')
  const isPage = Array.isArray(servers.value) && dig(value, 'name') === undefined
  return (isPage ? itemsOf(servers) : [root]).map(unwrapped)
}

/** Whether a value is meant as a registry manifest or holds some, however broken. A package.json is not. */
export function looksLikeServerJson(value: unknown): boolean {
  if (isManifest(value)) return true
  // A Higress config has a `server` with a name too.
  if (['tools', 'toolSet', 'allowTools'].some((key) => dig(value, key) !== undefined)) return false
  return manifestsIn(value).some((manifest) => isManifest(manifest.value))
}

/** Whether a field of a manifest is one that the registry adds in its replies, and no publisher wrote. */
export function isRegistrysOwn([key, inner]: Path): boolean {
  return key === 'status' || (key === '_meta' && inner === 'io.modelcontextprotocol.registry/official')
}
