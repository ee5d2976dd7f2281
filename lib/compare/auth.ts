import { sameJson } from '../base/json/equal.ts'
import { toLocation } from '../base/json/path.ts'
import { type JsonObject, objectsOf, stringsOf } from '../base/json/value.ts'
import type { Finding } from '../model/finding.ts'
import { type Draft, valueDraft } from './change.ts'
import { type Comparability, comparisonFinding } from './comparability.ts'
import { CMP } from './rules.ts'
import type { FieldsDiff } from './types.ts'
import { sortedUnion } from './values.ts'

/** The fields that say where a user signs in, and where the code and the tokens go. */
const ENDPOINTS = ['issuer', 'authorizationEndpoint', 'tokenEndpoint']
const SETTINGS = ['registrationEndpoint', 'supportsPkceS256', 'supportsClientIdMetadata']

function serversOf(auth: JsonObject): Map<string, JsonObject> {
  const named = objectsOf(auth.authorizationServers).filter(({ url }) => typeof url === 'string')
  return new Map(named.map((server) => [(server.url as string).replace(/\/$/, ''), server]))
}

function serverDrafts(url: string, before: JsonObject, after: JsonObject): Draft[] {
  return [...ENDPOINTS, ...SETTINGS].map((key) => {
    const kind = ENDPOINTS.includes(key) ? 'authorization-server-changed' : 'auth-settings-changed'
    const path = toLocation(['authorizationServers', url, key])
    return valueDraft(kind, path, `the ${key} of its authorization server`, before[key], after[key])
  })
}

/** A draft for every field, changed or not, with its path below `auth`. */
function fieldDrafts(before: JsonObject, after: JsonObject): Draft[] {
  const [was, is] = [serversOf(before), serversOf(after)]
  const [scopes, newScopes] = [before, after].map((auth) => sortedUnion(stringsOf(auth.scopes)))
  const [urls, newUrls] = [was, is].map((servers) => sortedUnion(servers.keys()))
  return [
    valueDraft('authorization-server-changed', 'authorizationServers', 'its authorization servers', urls, newUrls),
    valueDraft('auth-scopes-changed', 'scopes', 'its OAuth scopes', scopes, newScopes),
    valueDraft('auth-settings-changed', 'oauth', 'its use of OAuth', before.oauth, after.oauth),
    valueDraft('auth-settings-changed', 'resource', 'its OAuth resource', before.resource, after.resource),
    ...[...was].flatMap(([url, server]) => {
      const next = is.get(url)
      return next ? serverDrafts(url, server, next) : []
    }),
  ]
}

/**
 * A snapshot has `auth` only if the server denied it access, so there is nothing to compare unless both have. The
 * challenge itself is left out, since it can carry a nonce.
 */
export function compareAuth({ before, after }: Comparability): {
  diff: FieldsDiff
  drafts: Draft[]
  findings: Finding[]
} {
  const [was, is] = [before.auth, after.auth]
  if (!was || !is) return { diff: { changed: {} }, drafts: [], findings: [] }
  const isPartial = was.complete === false || is.complete === false
  // What a partial discovery lacks may exist, and its scopes may be the challenge's in place of the metadata's.
  const isSeen = (auth: JsonObject, path: string, value: unknown): boolean =>
    auth.complete !== false || (path !== 'scopes' && Boolean(value) && !sameJson(value, []))
  const changed = fieldDrafts(was, is)
    .map((field) => ({ ...field, before: field.before ?? null, after: field.after ?? null }))
    .filter((field) => isSeen(was, field.path, field.before) && isSeen(is, field.path, field.after))
    .filter((field) => !sameJson(field.before, field.after))
  const message = 'A request for OAuth metadata got no clear answer, so only what both snapshots found was compared.'
  return {
    diff: { changed: Object.fromEntries(changed.map(({ path, before, after }) => [path, { before, after }])) },
    drafts: changed.map((field) => ({ ...field, path: `auth.${field.path}` })),
    findings: isPartial ? [comparisonFinding(CMP.authIncomplete, message)] : [],
  }
}
