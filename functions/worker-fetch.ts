import { isPrivateHost } from '../lib/base/address.ts'
import { type Fetch, PortClosed } from '../lib/client/http/network.ts'

async function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const { connect } = await import('cloudflare:sockets')
  const socket = connect(`${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`)
  socket.closed.catch(() => {})
  try {
    await socket.opened
  } catch {
    return false
  }
  await socket.close()
  return true
}

/**
 * `fetch` for workerd, which throws the same error for a closed port as for a server that hangs up. A bare connection
 * to the same port tells them apart. A deployed Worker reaches no private host, and Cloudflare tells it the cause.
 */
export const workerFetch: Fetch = async (url, init) => {
  try {
    return await fetch(url, init)
  } catch (error) {
    const target = new URL(url)
    const mayBeClosed = /connection lost/i.test(String(error)) && isPrivateHost(target.hostname)
    throw mayBeClosed && !(await isListening(target)) ? new PortClosed(target.origin) : error
  }
}
