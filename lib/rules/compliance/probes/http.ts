import { clip } from '../../../base/text.ts'
import { describeOutcome, type Exchange, isSuccess, sessionIdOf, statusOf } from '../../../model/exchange.ts'
import { fail, type Judgement, pass, sdkDefault, unverified, warn } from '../judgement.ts'
import { ANY_HTTP, ifAnswered, type Probe, repliedExchanges, STREAMABLE_HTTP } from '../probe.ts'
import { HTTP, SECTIONS } from '../sections.ts'

export function judgeRedirects(exchange: Exchange): Judgement {
  const [first] = exchange.redirects
  if (!first) return pass('The endpoint answers without a redirect.', exchange)
  const { status, from: url, headers } = first
  const shown: Exchange = {
    ...exchange,
    redirects: [],
    response: { status, url, headers, excerpt: '', format: 'empty' },
  }
  const final = clip(exchange.redirects.at(-1)?.to ?? '', 300)
  if (exchange.failure?.kind === 'refused')
    return fail(`Clients cannot connect: ${exchange.failure.message}.`, shown, exchange)
  const lossy = exchange.redirects.find(({ status }) => status < 307 && exchange.request?.method === 'POST')
  if (lossy)
    return fail(`The endpoint answers ${lossy.status} to ${final}, which clients follow with a GET and no body.`, shown)
  return warn(`The endpoint answers ${status} to ${final}, and some clients and gateways do not repeat a POST.`, shown)
}

export const redirect: Probe = {
  id: 'redirect',
  label: 'Redirects',
  rationale: 'Many clients do not repeat a POST after a redirect, and one from HTTPS to HTTP exposes tokens.',
  fix: 'Serve the published URL directly, with and without a trailing slash, or publish the final URL.',
  section: SECTIONS.sending,
  transports: ANY_HTTP,
  turn: 'early',
  judge: ({ handshake, stream }) => judgeRedirects(stream?.opening ?? handshake),
}

export const HTTP_PROBES: readonly Probe[] = [
  {
    id: 'stream_closes',
    label: 'Streams close',
    rationale: "A client that reads a POST's stream to its end hangs if the stream stays open after the reply.",
    fix: 'End the response once the reply is written, for errors too.',
    section: { ...SECTIONS.sending, modern: `${HTTP}#receiving-messages` },
    transports: STREAMABLE_HTTP,
    judge(era) {
      const streams = repliedExchanges(era).filter(({ stream }) => stream)
      const open = streams.filter(({ stream }) => stream?.closed === false)
      if (open.length > 0) {
        return open.map((exchange) =>
          warn(`The stream stayed open after the reply to ${exchange.rpc?.method}.`, exchange),
        )
      }
      if (streams.length === 0) return pass('Replies are plain JSON, so no stream stays open.')
      const closed = streams.find(({ stream }) => stream?.closed)
      return closed
        ? pass('Streams end after their reply.', closed)
        : unverified('no stream could be watched to its end')
    },
  },
  {
    id: 'origin',
    label: 'Origin check',
    rationale: 'Without an Origin check, any web page can reach a local or intranet server by DNS rebinding.',
    fix: 'Answer a request whose Origin you do not allow with HTTP 403.',
    section: { legacy: 'basic/transports#security-warning', modern: `${HTTP}#security-%26-endpoint` },
    transports: ANY_HTTP,
    judge({ complianceRequests: { foreignOrigin }, revision }) {
      if (foreignOrigin && statusOf(foreignOrigin) === 403) return pass('A foreign Origin got 403.', foreignOrigin)
      return ifAnswered(foreignOrigin, (exchange) => {
        const status = statusOf(exchange)
        if (isSuccess(exchange)) return sdkDefault('A request with a foreign Origin was served.')
        if (!/origin/i.test(exchange.response?.excerpt ?? '')) return unverified(describeOutcome(exchange))
        if (revision < '2025-11-25' && status < 500) return pass(`A foreign Origin got ${status}.`)
        return warn(`A foreign Origin got ${status}, not 403.`)
      })
    },
  },
  redirect,
  {
    id: 'cors',
    label: 'CORS and sessions',
    rationale: 'A client in a browser cannot read the session id unless CORS exposes its header.',
    fix: 'Send Access-Control-Expose-Headers: Mcp-Session-Id.',
    section: { ...SECTIONS.sessions, modern: `${HTTP}#security-%26-endpoint` },
    transports: STREAMABLE_HTTP,
    judge(era) {
      const { handshake } = era
      const { foreignOrigin, ownOrigin } = era.complianceRequests
      if (era.era === 'modern' || !sessionIdOf(handshake))
        return pass('There is no session id that a browser would need to read.')
      const fromPages = [foreignOrigin, ownOrigin].filter((exchange) => exchange && sessionIdOf(exchange))
      const withCors = [...fromPages, handshake].find(
        (exchange) => exchange?.response?.headers['access-control-allow-origin'],
      )
      if (!withCors) {
        if (fromPages.length > 0 || (ownOrigin && statusOf(ownOrigin) === 403))
          return pass('CORS is off.', fromPages[0])
        return unverified('no handshake with an Origin was answered', foreignOrigin)
      }
      const exposed = withCors.response?.headers['access-control-expose-headers']?.toLowerCase().split(',') ?? []
      if (exposed.some((name) => ['mcp-session-id', '*'].includes(name.trim())))
        return pass('CORS exposes Mcp-Session-Id.', withCors)
      return warn(
        'CORS is on but does not expose Mcp-Session-Id, so browser clients fail after the handshake.',
        withCors,
      )
    },
  },
]
