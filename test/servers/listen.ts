import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown

/** An HTTP server on a free loopback port, which counts the requests in flight. `delayMs` stands in for the network. */
export async function listen(handler: Handler, { delayMs = 0, path = '/mcp' } = {}) {
  const stats = { requests: 0, inFlight: 0, mostInFlight: 0 }
  const server = createServer(async (request, response) => {
    stats.requests++
    stats.mostInFlight = Math.max(stats.mostInFlight, ++stats.inFlight)
    let counted = true
    const done = () => {
      if (counted) stats.inFlight--
      counted = false
    }
    response.on('finish', done).on('close', done)
    // A client that hangs up on a stream has moved on before we notice, so a request counts until its headers go out.
    const writeHead = response.writeHead
    response.writeHead = (...args) => {
      done()
      return writeHead.apply(response, args)
    }
    if (delayMs) await new Promise((resolve) => setTimeout(resolve, delayMs))
    await handler(request, response)
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const { port } = server.address() as AddressInfo
  const origin = `http://127.0.0.1:${port}`
  return {
    origin,
    port,
    url: origin + path,
    stats,
    close: () =>
      new Promise((resolve) => {
        server.close(resolve)
        server.closeAllConnections()
      }),
  }
}

export async function bodyOf(request: IncomingMessage) {
  let text = ''
  for await (const chunk of request.setEncoding('utf8')) text += chunk
  return text
}

/** A URL on which nothing listens. */
export async function deadUrl() {
  const server = await listen(() => {})
  await server.close()
  return server.url
}
