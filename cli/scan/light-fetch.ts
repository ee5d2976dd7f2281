import { once } from 'node:events'
import { request as httpRequest, type IncomingMessage } from 'node:http'
import { request as httpsRequest } from 'node:https'
import { pipeline, type Readable, type Transform } from 'node:stream'
import { ReadableStream as WebStream } from 'node:stream/web'
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib'
import type { Fetch } from '../../lib/client/http/network.ts'

/** The ports of mail, shells and other services, which the Fetch Standard keeps requests away from. */
export const BAD_PORTS: ReadonlySet<number> = new Set([
  1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110,
  111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532,
  540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061,
  6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
])

/** The headers that Node's `fetch` adds, by which a bot wall may judge. */
const DEFAULT_HEADERS = {
  accept: '*/*',
  'accept-language': '*',
  'sec-fetch-mode': 'cors',
  'accept-encoding': 'gzip',
}

// As in `fetch`, a compressed body may lack its trailer.
const unzip = (): Transform => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH })
const DECODERS = new Map([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })],
])

function toResponse(message: IncomingMessage): Response {
  const decoder = DECODERS.get(message.headers['content-encoding']?.toLowerCase() ?? '')
  const body: Readable = decoder ? pipeline(message, decoder(), () => {}) : message
  const headers = Object.entries(message.headersDistinct).map(([name, values = []]) => [name, values.join(', ')])
  const response = new Response(WebStream.from(body) as ReadableStream, { headers: headers as [string, string][] })
  // The constructor refuses a status that servers do send, such as 999.
  const status = message.statusCode ?? 0
  return Object.defineProperties(response, { status: { value: status }, ok: { value: status >= 200 && status < 300 } })
}

/**
 * As much of `fetch` as our HTTP client uses: a text body, a signal, and no redirect followed. Node's own takes a third
 * of a scan's CPU, and keeps a pool for every origin that it ever met.
 */
export const lightFetch: Fetch = async (address, { method, headers, body, signal }) => {
  const url = new URL(address)
  if (BAD_PORTS.has(Number(url.port))) throw new TypeError('bad port')
  signal?.throwIfAborted()
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest
  const request = send(url, { method, headers: { ...DEFAULT_HEADERS, ...(headers as Record<string, string>) } })
  let message: IncomingMessage | undefined
  // A response that has come whole leaves its connection fit for the next request, read or not.
  signal?.addEventListener('abort', () => (message?.complete ? message.resume() : request.destroy()), { once: true })
  // A fault after the headers reaches the reader through the body.
  request.on('error', () => {})
  request.end(body ?? undefined)
  ;[message] = (await once(request, 'response')) as [IncomingMessage]
  return toResponse(message)
}
