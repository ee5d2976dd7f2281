import { parseHttpUrl } from '../base/address.ts'
import { mapStrings } from '../base/json/map-strings.ts'
import { cutSecretMasker, MASK } from '../base/mask.ts'
import { MIN_KEY_LENGTH, pathKeyMasker } from '../base/path-keys.ts'
import { respelledSecretMasker } from '../base/respelled-secrets.ts'
import { secrecyOf } from '../base/secret-names.ts'
import { anyOfPattern } from '../base/text.ts'
import type { ProbeResult } from '../model/compliance.ts'
import type { Report } from '../model/report.ts'

// Every report has the caller's headers, query and userinfo masked. One that goes to other people loses more.

/** JSON in base64, as in a token or a payment header. It may quote the endpoint, where no mask would find a key. */
const ENCODED_JSON = /eyJ[\w+/-]{16}[\w+/.=-]*/g

/** A server chooses these URLs, and a much longer key would not fit in a regular expression. */
const MAX_URL_LENGTH = 8192

/** The credentials that a report was made with, by name: `header authorization`, `query key` or `a key in the path`. */
export function credentialsBehind({ coverage, entries: { endpoint } }: Report): string[] {
  const hasPathKey = pathKeyMasker([endpoint])(endpoint) !== endpoint
  return hasPathKey ? [...coverage.credentials, 'a key in the path'] : coverage.credentials
}

/** A redirect, or the stream of HTTP+SSE, may lead to another path with a key. A curl line names the last of them. */
function urlsReached({ request, response, curl }: ProbeResult): string[] {
  const redirect = response?.headers.location && parseHttpUrl(response.headers.location, request.url)?.href
  const urls = [request.url, redirect || [], curl.match(/(?<= -X \w+ ')[^']+/g) ?? []].flat()
  return urls.map((url) => url.slice(0, MAX_URL_LENGTH))
}

/** The session ids and tokens that the server gave out. A session may outlive the run, with the caller's rights. */
function issuedSecrets({ request, response }: ProbeResult): string[] {
  const named = [
    ...Object.entries(request.headers),
    ...Object.entries(response?.headers ?? {}),
    ...(parseHttpUrl(request.url.slice(0, MAX_URL_LENGTH))?.searchParams ?? []),
  ]
  return named
    .filter(([name, value]) => value.length >= MIN_KEY_LENGTH && (/session/i.test(name) || secrecyOf(name) !== 'no'))
    .flatMap(([, value]) => [value, encodeURIComponent(value.replace(/\p{Cs}/gu, ''))])
}

/** A report for other people to read, without the keys in its paths and the secrets that the server gave out. */
export function shareable(report: Report): Report {
  const { verdict, state, protocol, entries, compliance } = report
  const probes = compliance?.results ?? []
  const maskKeys = pathKeyMasker([entries.endpoint, ...probes.flatMap(urlsReached)])
  const issued = [...new Set(probes.flatMap(issuedSecrets))].sort((a, b) => b.length - a.length)
  const [anyIssued, maskCut] = [new RegExp(anyOfPattern(issued), 'g'), cutSecretMasker(issued)]
  const maskRespelled = respelledSecretMasker(issued)
  const hadCredentials = credentialsBehind(report).length > 0
  const masked = mapStrings(report, (text) =>
    maskKeys(
      maskRespelled(maskCut((hadCredentials ? text.replace(ENCODED_JSON, MASK) : text).replace(anyIssued, MASK))),
    ),
  ) as Report
  // These values are our own, and must stay as they are even if a key spells part of one.
  return {
    ...masked,
    verdict,
    state,
    protocol: { ...masked.protocol, transport: protocol.transport },
    entries: { ...masked.entries, timestamp: entries.timestamp },
  }
}
