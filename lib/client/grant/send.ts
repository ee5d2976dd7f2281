import * as oauth from 'oauth4webapi'
import { dig, isObject, type JsonObject, stringOrNull } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { describeOutcome, type HeaderMap, type HttpExchange, isSuccess, statusOf } from '../../model/exchange.ts'
import type { HttpClient } from '../http/client.ts'
import { scrub } from '../http/credentials.ts'
import { GrantError } from './error.ts'

interface Outgoing {
  method: string
  headers: HeaderMap
  body: unknown
}

/** The options that make oauth4webapi send through our client. `endpointOf` has judged the scheme already. */
export interface Guarded {
  [oauth.customFetch](url: string, request: Outgoing): Promise<Response>
  [oauth.allowInsecureRequests]: true
}

/** The codes of an authorization server that is in trouble itself. */
const PASSING = ['server_error', 'temporarily_unavailable', 'slow_down']

/** An OAuth error in the server's own words, as `"invalid_grant" ("It was revoked")`. */
export function describeOAuthError(code: string, description: string | null): string {
  return description ? `${quote(code)} (${quote(description, 300)})` : quote(code)
}

function failureOf(exchange: HttpExchange, what: string): GrantError {
  const status = statusOf(exchange)
  const code = stringOrNull(dig(exchange.json, 'error')) ?? (status === 401 ? 'invalid_client' : undefined)
  const outcome = code
    ? `HTTP ${status}, ${describeOAuthError(code, stringOrNull(dig(exchange.json, 'error_description')))}`
    : describeOutcome(exchange)
  const isRefusal = code !== undefined && !PASSING.includes(code) && status < 500 && status !== 429
  const message = `${quote(exchange.request.url, 200)} ${isRefusal ? 'refused' : 'failed on'} ${what}: ${outcome}.`
  return new GrantError(isRefusal ? 'refused' : 'unavailable', message, code)
}

/**
 * Sends the one request that `request` makes with oauth4webapi, and gives the answer's JSON without its nulls, which
 * Python servers write for absent fields. No redirect is followed, since the body holds secrets.
 */
export async function sendGuarded(
  http: HttpClient,
  { what, secrets }: { what: string; secrets: (string | undefined)[] },
  request: (options: Guarded) => Promise<Response>,
): Promise<JsonObject> {
  const response = await request({
    [oauth.allowInsecureRequests]: true,
    async [oauth.customFetch](url, { method, headers: given, body }) {
      const { 'user-agent': _, ...headers } = given
      const outgoing = { method, url, headers, body: String(body), withCredentials: false, followRedirects: false }
      const exchange = await http.send(outgoing)
      const json = isObject(exchange.json) ? exchange.json : {}
      if (isSuccess(exchange) && !json.error) return Response.json(json)
      // An error page may repeat the request, or hold tokens in a form that we do not read.
      const hidden = [...secrets, headers.authorization?.replace(/^\S+ /, '')].flatMap((value) =>
        value ? [{ name: 'secret', value }] : [],
      )
      throw failureOf(scrub(exchange, { ...http.credentials, secrets: [...http.credentials.secrets, ...hidden] }), what)
    },
  })
  return Object.fromEntries(Object.entries((await response.json()) as JsonObject).filter(([, value]) => value !== null))
}
