import { dig, isObject, stringOrNull } from '../base/json/value.ts'
import { retryAfterSeconds } from '../model/access.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { describeOutcome, type Exchange, isSuccess, statusOf } from '../model/exchange.ts'
import { isRegistryPage, type ListedRemote, remotesOfPage, remotesOfServer } from '../model/listing.ts'
import { refuse } from '../model/parse-input.ts'
import { createHttpClient } from './http/client.ts'
import { credentialsOf, maskEndpoint, scrub } from './http/credentials.ts'
import type { Network } from './http/network.ts'

export interface RegistryOptions extends Network {
  signal?: AbortSignal
  /** Waits between tries. It rejects when `signal` aborts. */
  sleep(ms: number): Promise<unknown>
}

const PAGE_SIZE = 100
const PAGE_TIMEOUT_MS = 30_000
const MAX_TRIES = 4
const MAX_WAIT_SECONDS = 120
const MAX_PAGES = 10_000
const URL_HINT = 'To scan a server by its URL, put that in a file'

/** The first page under a base URL. A query such as `?search=weather` is kept, and a `.json` file is taken as it is. */
function firstPageOf(base: string): URL {
  const url = new URL(base)
  if (url.pathname.endsWith('.json')) return url
  const path = url.pathname.replace(/\/$/, '').replace(/(\/v\d[\d.]{0,8})\/servers$/, '$1')
  url.pathname = /\/v\d[\d.]{0,8}$/.test(path) ? `${path}/servers` : `${path}/v0.1/servers`
  if (!url.searchParams.has('limit')) url.searchParams.set('limit', String(PAGE_SIZE))
  if (!url.searchParams.has('version')) url.searchParams.set('version', 'latest')
  return url
}

function mayPass(exchange: Exchange): boolean {
  const status = statusOf(exchange)
  return status === 429 || status >= 500 || ['network', 'timeout'].includes(exchange.failure?.kind ?? '')
}

async function getPage(url: URL, { sleep, ...options }: RegistryOptions): Promise<Exchange> {
  for (let tries = 1; ; tries++) {
    const http = createHttpClient({ ...options, endpoint: url.href, timeout: PAGE_TIMEOUT_MS })
    const exchange = await http.send({ method: 'GET', headers: { accept: 'application/json' } })
    options.signal?.throwIfAborted()
    const seconds = retryAfterSeconds(exchange, Date.now()) ?? 2 ** (tries - 1)
    if (!mayPass(exchange) || tries === MAX_TRIES || seconds > MAX_WAIT_SECONDS) return exchange
    await sleep(seconds * 1000)
  }
}

/** The remotes of a registry, a page at a time. Throws an `InputError` for a page that cannot be read. */
export async function* readRegistry(base: string, options: RegistryOptions): AsyncGenerator<ListedRemote[], void> {
  const url = firstPageOf(base)
  const location = maskEndpoint(url).replace(/\?.*/, '')
  const cursors = new Set<string>()
  const giveUp = (why: string): never => {
    const message = `Page ${cursors.size + 1} of the registry cannot be read: ${scrub(why, credentialsOf(base))}.`
    return refuse(ARGUMENT_RULES.unreadable, location, message)
  }
  const isFile = url.pathname.endsWith('.json')
  for (;;) {
    const exchange = await getPage(url, options)
    if (cursors.size === 0 && statusOf(exchange) === 404) giveUp(`${describeOutcome(exchange)}. ${URL_HINT}`)
    if (exchange.failure || !isSuccess(exchange)) giveUp(describeOutcome(exchange))
    const page = exchange.json
    if (isRegistryPage(page)) yield remotesOfPage(page)
    else if (isFile && isObject(page) && 'name' in page) yield remotesOfServer(page)
    else giveUp(`the answer is not JSON with a list of "servers". ${URL_HINT}`)
    const cursor = stringOrNull(dig(page, 'metadata', 'nextCursor'))
    if (!cursor || isFile) return
    if (cursors.has(cursor)) giveUp('its nextCursor leads back to an earlier page')
    if (cursors.add(cursor).size >= MAX_PAGES) giveUp(`it is past the limit of ${MAX_PAGES} pages`)
    url.searchParams.set('cursor', cursor)
  }
}
