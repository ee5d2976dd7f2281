const CAUSES: Record<number, string> = {
  520: 'the connection was lost, or what came back was no HTTP response',
  521: 'the connection was refused',
  522: 'the connection timed out',
  523: 'there is no route to the host',
  524: 'no answer came in time',
  525: 'the TLS handshake failed',
  526: 'the TLS certificate is not valid',
  530: 'the host name does not resolve, or its tunnel is down',
}

const IP_LITERAL = 'Cloudflare does not connect to an IP address, only to a host name'

/** The failure that a response stands for, if Cloudflare wrote it because it could not reach the server. */
export function cloudflareFailure({
  status,
  excerpt,
}: {
  status: number
  excerpt: string
}): { kind: 'network' | 'timeout'; message: string } | undefined {
  if (status === 403 && /\berror(?: code)?:? 1003\b|Direct IP access not allowed/i.test(excerpt))
    return { kind: 'network', message: `${IP_LITERAL} (Cloudflare's error 1003)` }
  const cause = CAUSES[status]
  if (!cause) return undefined
  return { kind: status === 524 ? 'timeout' : 'network', message: `${cause} (Cloudflare's error ${status})` }
}
