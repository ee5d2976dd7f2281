import { Webhook } from 'standardwebhooks'
import { bodyOf, listen } from '../servers/listen.ts'

interface Received {
  headers: Record<string, string>
  body: string
  status: number
  at: number
}

/** Verifies as of the time of arrival, since a test may have moved the clock on since. */
function verify(secret: string, { body, headers, at }: Received) {
  const { now } = Date
  Date.now = () => at
  try {
    new Webhook(secret).verify(body, headers)
    return JSON.parse(body)
  } finally {
    Date.now = now
  }
}

/** A webhook receiver on loopback. `reply` may be changed while it runs. */
export async function startReceiver() {
  const reply = { status: 204, headers: {} }
  const requests: Received[] = []
  /** `refuse` answers 503 with a long `Retry-After`. `lose-answer` takes the event and hangs up. */
  const hooks: { fault?(): 'refuse' | 'lose-answer' | undefined } = {}
  const listener = await listen(
    async (request, response) => {
      const fault = hooks.fault?.()
      if (fault === 'refuse') return response.writeHead(503, { 'retry-after': '30' }).end()
      const headers = request.headers as Record<string, string>
      requests.push({ headers, body: await bodyOf(request), status: reply.status, at: Date.now() })
      return fault ? response.destroy() : response.writeHead(reply.status, reply.headers).end()
    },
    { path: '/hooks/secret-path' },
  )
  /** The events that it accepted. Throws if one is not signed with this secret. */
  const verified = (secret: string) => requests.filter(({ status }) => status < 300).map((one) => verify(secret, one))
  return { ...listener, reply, hooks, requests, verified }
}
