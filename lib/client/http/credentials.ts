import { fromBase64, toBase64, utf8 } from '../../base/bytes.ts'
import { mapStrings } from '../../base/json/map-strings.ts'
import { cutSecretMasker, MASK } from '../../base/mask.ts'
import { respelledSecretMasker } from '../../base/respelled-secrets.ts'
import { isMaskedName, secrecyOf } from '../../base/secret-names.ts'
import { anyOfPattern, percentDecoded as decoded } from '../../base/text.ts'
import type { HeaderMap } from '../../model/exchange.ts'

export { MASK }

/** The headers, query and userinfo that a user gave. They go to the endpoint's origin only. */
export interface Credentials {
  /** The endpoint without its userinfo, which travels as a header. */
  url: URL
  headers: HeaderMap
  secrets: Secret[]
  /** Their names, such as `header authorization` and `query key`. */
  names: string[]
}

interface Secret {
  name: string
  value: string
}

function queryParts(url: URL): string[] {
  return url.search.slice(1).split('&').filter(Boolean)
}

/** A part with no `=` is all value, as in `/mcp?TOKEN`. */
function splitPart(part: string): Secret {
  const equals = part.indexOf('=')
  if (equals < 1 || /^=*$/.test(part.slice(equals))) return { name: '', value: part }
  return { name: part.slice(0, equals), value: part.slice(equals + 1) }
}

function maskPart(part: string): string {
  const { name } = splitPart(part)
  return name ? `${name}=${MASK}` : MASK
}

/** The password of a Basic header, or its user name if that is the key. A server decodes them, and may echo that. */
function basicSecrets(authorization = ''): Secret[] {
  const bytes = /^basic /i.test(authorization) && fromBase64(authorization.slice('basic '.length))
  if (!bytes) return []
  const [user = '', ...rest] = new TextDecoder().decode(bytes).split(':')
  return [{ name: 'password', value: rest.join(':') || user }]
}

export function credentialsOf(endpoint: string, given: HeaderMap = {}): Credentials {
  const url = new URL(endpoint)
  const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name.toLowerCase(), value.trim()]))
  const query = queryParts(url).map(splitPart)
  const secrets = [...query, ...basicSecrets(headers.authorization)]
  if (url.username || url.password) {
    headers.authorization ??= `Basic ${toBase64(utf8(`${decoded(url.username)}:${decoded(url.password)}`))}`
    secrets.push(
      { name: url.password ? 'user' : 'token', value: url.username },
      { name: 'password', value: url.password },
    )
  }
  for (const [name, value] of Object.entries(headers)) {
    // A server that echoes a credential often drops the scheme or the cookie's name before it.
    const pieces =
      name === 'cookie' ? value.split(/; */).map((pair) => splitPart(pair).value) : [value.replace(/^\S+ +/, '')]
    secrets.push(...[value, ...pieces].map((piece) => ({ name, value: piece })))
  }
  url.username = ''
  url.password = ''
  url.hash = ''
  const names = [
    ...Object.keys(headers).map((name) => `header ${name}`),
    ...query.map(({ name }) => `query ${name}`.trim()),
  ]
  return { url, headers, secrets, names: [...new Set(names)].sort() }
}

function maskQueryAndUser(url: URL, mask: (part: string) => string): string {
  const query = queryParts(url).map(mask).join('&')
  const userinfo = url.username || url.password ? `${MASK}@` : ''
  return `${url.protocol}//${userinfo}${url.host}${url.pathname}${query && `?${query}`}`
}

/** `https://user:pw@example.com/mcp?key=abc` gives `https://***@example.com/mcp?key=***`. */
export function maskEndpoint(endpoint: string | URL): string {
  return maskQueryAndUser(new URL(endpoint), maskPart)
}

function maskIfKey(part: string): string {
  const { name } = splitPart(part)
  return name === '' || isMaskedName(name) || secrecyOf(name) !== 'no' ? maskPart(part) : part
}

/** Whether two endpoints are the same but for the keys in their query and userinfo. `?tools=search` is no key. */
export function isSameButForKeys(one: string, other: string): boolean {
  return maskQueryAndUser(new URL(one), maskIfKey) === maskQueryAndUser(new URL(other), maskIfKey)
}

/** Strips our query from a URL on another origin, into which a server may have copied it. */
export function withoutCredentials(target: URL, { url, secrets }: Credentials): URL {
  const ours = new Set(queryParts(url).map(decoded))
  const values = secrets.filter(isDistinctive).map(({ value }) => decoded(value))
  const isOurs = (part: string): boolean => ours.has(part) || values.some((value) => decoded(part).includes(value))
  const stripped = new URL(target)
  stripped.search = queryParts(target)
    .filter((part) => !isOurs(decoded(part)))
    .join('&')
  return stripped
}

const PUBLIC_HEADER = /^(accept(-.*)?|content-type|user-agent|origin|mcp-protocol-version)$/
/** A short word, or a setting that reports spell out themselves, as in `?transport=streamable-http`. */
const ORDINARY_VALUE = /^([a-z]{1,12}|\d{4}-\d\d-\d\d|streamable-http|read-only)$/

/** Whether a value can be masked wherever it stands. Masking the `1` of `?v=1` everywhere would ruin a report. */
function isDistinctive({ name, value }: Secret): boolean {
  if (isMaskedName(name)) return value.length >= 6
  return value.length >= 8 && !PUBLIC_HEADER.test(name) && !ORDINARY_VALUE.test(value)
}

function spellings(value: string): string[] {
  const plain = decoded(value)
  const inJson = JSON.stringify(plain).slice(1, -1)
  const inForm = new URLSearchParams({ v: plain }).toString().slice(2)
  return [value, plain, inForm, inForm.replaceAll('+', '%20'), inJson, inJson.replaceAll('/', '\\/')]
}

/**
 * Gives a function that masks the credentials in a text.
 * `published` are the tools and networks that the server names, which a query such as `?tools=search_web` may hold too.
 */
export function credentialMasker(
  { url, secrets }: Credentials,
  published: ReadonlySet<unknown> = new Set(),
): (text: string) => string {
  const hidden = secrets.filter(
    (secret) => isDistinctive(secret) && (isMaskedName(secret.name) || !published.has(secret.value)),
  )
  const values = [...new Set(hidden.flatMap((secret) => spellings(secret.value)))].sort((a, b) => b.length - a.length)
  const anywhere = new RegExp(anyOfPattern(values), 'g')
  const inQuery = new RegExp(`(?<=[?&])${anyOfPattern(queryParts(url))}(?![\\w%-])`, 'g')
  const maskCut = cutSecretMasker(values)
  const maskRespelled = respelledSecretMasker(hidden.flatMap((secret) => [secret.value, decoded(secret.value)]))
  return (text) => maskRespelled(maskCut(text.replace(inQuery, maskPart).replace(anywhere, MASK)))
}

/** `value` with the credentials masked in every string, since a server may echo them anywhere. */
export function scrub<T>(value: T, credentials: Credentials, published?: ReadonlySet<unknown>): T {
  return credentials.secrets.length === 0 ? value : (mapStrings(value, credentialMasker(credentials, published)) as T)
}
