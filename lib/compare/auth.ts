import { sameJson } from '../base/json/equal.ts'
import { toLocation } from '../base/json/path.ts'
import { type JsonObject, objectsOf, stringsOf } from '../base/json/value.ts'
import type { Finding } from '../model/finding.ts'
import { type Draft, valueDraft } from './change.ts'
import { type Comparability, comparisonFinding } from './comparability.ts'
import type { ChangeKind } from './kinds.ts'
import { CMP } from './rules.ts'
import type { FieldsDiff } from './types.ts'
import { sortedUnion } from './values.ts'

interface Field {
  kind: ChangeKind
  path: string
  what: string
  before: unknown
  after: unknown
}

type AuthComparison = { diff: FieldsDiff; drafts: Draft[]; findings: Finding[] }

/** The fields that say where a user signs in, and where the code and the tokens go. */
const ENDPOINTS = ['issuer', 'authorizationEndpoint', 'tokenEndpoint']
const SETTINGS = ['registrationEndpoint', 'supportsPkceS256', 'supportsClientIdMetadata']

function serversOf(auth: JsonObject): Map<string, JsonObject> {
  const named = objectsOf(auth.authorizationServers).filter(({ url }) => typeof url === 'string')
  return new Map(named.map((server) => [(server.url as string).replace(/\/$/, ''), server]))
}

function serverFields(url: string, before: JsonObject, after: JsonObject): Field[] {
  return [...ENDPOINTS, ...SETTINGS].map((key) => ({
    kind: ENDPOINTS.includes(key) ? 'authorization-server-changed' : 'auth-settings-changed',
    path: toLocation(['authorizationServers', url, key]),
    what: `the ${key} of its authorization server`,
    before: before[key],
    after: after[key],
  }))
}

function fieldsOf(before: JsonObject, after: JsonObject): Field[] {
  const [was, is] = [serversOf(before), serversOf(after)]
  const field = (kind: ChangeKind, path: string, what: string, read: (auth: JsonObject) => unknown): Field => ({
    kind,
    path,
    what,
    before: read(before),
    after: read(after),
  })
  return [
    field('authorization-server-changed', 'authorizationServers', 'its authorization servers', (auth) =>
      sortedUnion(serversOf(auth).keys()),
    ),
    field('auth-scopes-changed', 'scopes', 'its OAuth scopes', ({ scopes }) => sortedUnion(stringsOf(scopes))),
    field('auth-settings-changed', 'oauth', 'its use of OAuth', ({ oauth }) => oauth),
    field('auth-settings-changed', 'resource', 'its OAuth resource', ({ resource }) => resource),
    ...[...was].flatMap(([url, server]) => {
      const next = is.get(url)
      return next ? serverFields(url, server, next) : []
    }),
  ]
}

/**
 * A snapshot has `auth` only if the server denied it access, so there is nothing to compare unless both have. The
 * challenge itself is left out, since it can carry a nonce.
 */
export function compareAuth({ before, after }: Comparability): AuthComparison {
  const [was, is] = [before.auth, after.auth]
  if (!was || !is) return { diff: { changed: {} }, drafts: [], findings: [] }
  const isPartial = was.complete === false || is.complete === false
  // What a partial discovery lacks may exist, and its scopes may be the challenge's in place of the metadata's.
  const isSeen = (auth: JsonObject, path: string, value: unknown): boolean =>
    auth.complete !== false || (path !== 'scopes' && Boolean(value) && !sameJson(value, []))
  const changed = fieldsOf(was, is)
    .map((field) => ({ ...field, before: field.before ?? null, after: field.after ?? null }))
    .filter((field) => isSeen(was, field.path, field.before) && isSeen(is, field.path, field.after))
    .filter((field) => !sameJson(field.before, field.after))
  const message = 'A request for OAuth metadata got no clear answer, so only what both snapshots found was compared.'
  return {
    diff: { changed: Object.fromEntries(changed.map(({ path, before, after }) => [path, { before, after }])) },
    drafts: changed.map((field) => valueDraft(field.kind, `auth.${field.path}`, field.what, field.before, field.after)),
    findings: isPartial ? [comparisonFinding(CMP.authIncomplete, message)] : [],
  }
}
