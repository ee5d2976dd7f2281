import type { EraEvidence } from '../../model/evidence.ts'
import {
  type Exchange,
  type HeaderMap,
  type HttpExchange,
  isHttp,
  isSuccess,
  sessionIdOf,
} from '../../model/exchange.ts'

const SESSION_HEADER = 'mcp-session-id'
const CURL = 'curl -sS -g -m 10'
const QUIET = '-o /dev/null'

/** Quotes a text for the shell. Control characters are replaced, since they could steer the terminal. */
export function shellQuote(text: string): string {
  return `'${text.replace(/[^\x20-\x7e]/g, '?').replaceAll("'", "'\\''")}'`
}

/** The same JSON, in ASCII alone. */
export function asciiJson(json: string): string {
  return json.replace(/[^\x20-\x7e]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

interface CurlOptions {
  flags: string
  /** Shell text that stands for the URL. */
  url?: string
  /** Send the session id that the line's own handshake got. */
  freshSession?: boolean
}

/**
 * A line for a POSIX shell that repeats an exchange, in a session of its own where the exchange had one.
 * `mask` hides the credentials among the headers, and `scrub` those in a URL or a body.
 */
export function curlLine(
  exchange: HttpExchange,
  era: EraEvidence | undefined,
  mask: (headers: HeaderMap) => HeaderMap,
  scrub: (text: string) => string,
): string {
  function command({ request, redirects, response }: HttpExchange, { flags, url, freshSession }: CurlOptions): string {
    const headers = Object.entries(mask(request.headers)).map(([name, value]) =>
      freshSession && name === SESSION_HEADER ? `-H "${name}:$sid"` : `-H ${shellQuote(`${name}: ${value}`)}`,
    )
    const target = url ?? shellQuote(scrub(redirects.length > 0 && response ? response.url : request.url))
    const body = request.body === null ? [] : [`--data-raw ${shellQuote(asciiJson(scrub(request.body)))}`]
    return [CURL, flags, `-X ${request.method}`, target, ...headers, ...body].join(' ')
  }

  const isHandshake = exchange.rpc?.method === 'initialize'
  const steps = [era?.initialized].filter(
    (step): step is HttpExchange => step !== undefined && isHttp(step) && step !== exchange && !isHandshake,
  )
  const handshake = era && isHttp(era.handshake) ? era.handshake : exchange

  if (era?.stream && exchange.request.method === 'POST') {
    const { opening, endpointEvent } = era.stream
    const posted = handshake.request.url
    const isRelative = !/^(\/|https?:)/.test(endpointEvent) && posted.endsWith(endpointEvent)
    const base = isRelative ? posted.slice(0, -endpointEvent.length) : `${new URL(posted).origin}/`
    const url = `${shellQuote(base)}"$to"`
    return [
      `events=$(mktemp); ${command(opening as HttpExchange, { flags: '-N' })} >"$events" & listener=$!; sleep 1`,
      `to=$(tr -d '\\r' <"$events" | sed -n 's/^data: *//p' | sed -E -n '1{s,^https?://[^/]*,,;s,^/,,;p;}')`,
      ...(isHandshake ? [] : [handshake, ...steps]).map((step) => command(step, { flags: QUIET, url })),
      command(exchange, { flags: '-i', url }),
      'sleep 1; kill $listener; cat "$events"; rm "$events"',
    ].join('; ')
  }

  const ours = [era?.handshake, era?.complianceRequests.secondHandshake, era?.complianceRequests.lastHandshake].map(
    (handshake) => handshake && sessionIdOf(handshake),
  )
  const sent = exchange.request.headers[SESSION_HEADER]
  if (!era || era.era === 'modern' || !sent || !ours.includes(sent)) return command(exchange, { flags: '-i' })
  const { 'content-type': _type, accept: _accept, ...headers } = (era.initialized?.request ?? exchange.request).headers
  const ending = command(
    { ...exchange, request: { ...exchange.request, method: 'DELETE', headers, body: null } },
    { flags: QUIET, freshSession: true },
  )
  const endsFirst =
    exchange === era.complianceRequests.deadSession && isSuccess(era.complianceRequests.endSession as Exchange)
  const shown = command(exchange, { flags: '-i', freshSession: true })
  return [
    `sid=$(${command(handshake, { flags: `${QUIET} -D -` })} | tr -d '\\r' | grep -i '^${SESSION_HEADER}:' | cut -d: -f2-)`,
    ...steps.map((step) => command(step, { flags: QUIET, freshSession: true })),
    ...(endsFirst ? [ending, shown] : [shown, ending]),
  ].join('; ')
}
