import { setTimeout as delay } from 'node:timers/promises'
import { parseHttpUrl } from '../../lib/base/address.ts'
import { dig, isObject } from '../../lib/base/json/value.ts'
import { parseJson } from '../../lib/base/parse/json.ts'
import { positionsIn } from '../../lib/base/parse/positions.ts'
import { maskEndpoint } from '../../lib/client/http/credentials.ts'
import { type RegistryOptions, readRegistry } from '../../lib/client/registry.ts'
import {
  isRegistryPage,
  type ListedRemote,
  remotesOfPage,
  remotesOfServer,
  unfilledVariables,
} from '../../lib/model/listing.ts'
import { inputName, readInput } from '../input.ts'
import { UsageError } from '../output.ts'

export type Remotes = AsyncIterable<ListedRemote> | Iterable<ListedRemote>

const HTTP = /^https?:\/\//i

/** A listed URL as it may be shown: with its credentials masked, even if a variable keeps it from being parsed. */
export function shownUrl(url: string): string {
  if (parseHttpUrl(url) && unfilledVariables(url).length === 0) return maskEndpoint(url)
  return url.replace(/^([^/]*\/\/)[^/]*@/, '$1***@').replace(/([?&][^?&=]*=)(?!\{[^{}&]*\}(?:&|$))[^&]*/g, '$1***')
}

function remotesOfUrls(text: string, file: string): ListedRemote[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const url = line.replace(/(^|\s)#.*/s, '').trim()
    if (!url) return []
    const isUrl = HTTP.test(url) && !/\s/.test(url) && (parseHttpUrl(url) || unfilledVariables(url).length > 0)
    if (isUrl) return { name: shownUrl(url), url }
    throw new UsageError(`Line ${index + 1} of ${file} is not a URL. Give one on each line, with http:// or https://.`)
  })
}

function remotesOfJson(text: string, file: string): ListedRemote[] {
  const parsed = parseJson(text)
  if (!parsed.ok)
    throw new UsageError(`Cannot read ${file}, line ${positionsIn(text)(parsed.offset).line}: ${parsed.message}`)
  const { value } = parsed.document
  if (isRegistryPage(value)) return remotesOfPage(value)
  if (typeof dig(value, 'server', 'name') === 'string') return remotesOfPage({ servers: [value] })
  if (isObject(value) && ['remotes', 'packages', 'name'].some((key) => key in value)) return remotesOfServer(value)
  const hint = dig(value, 'mcpServers') || dig(value, 'servers') ? ' For a client config, use check.' : ''
  throw new UsageError(`${file} is neither a server.json nor a page of a registry's API.${hint}`)
}

/** The remotes in the text of a registry's page, a server.json or a file of URLs. */
export function remotesOfText(text: string, file: string): ListedRemote[] {
  if (!text.trim()) throw new UsageError(`${file} is empty.`)
  return /^\s*[[{]/.test(text) ? remotesOfJson(text, file) : remotesOfUrls(text, file)
}

/**
 * Opens a registry's base URL or a file. A file, or a registry's first page, is read at once, so that a mistake shows
 * before any work is done. Later pages are read as the remotes are taken.
 */
export async function openSource(source: string, options: Partial<RegistryOptions> = {}): Promise<Remotes> {
  if (!HTTP.test(source)) return remotesOfText((await readInput(source)).text, inputName(source))
  if (!parseHttpUrl(source)) throw new UsageError('A source begins with http, but is not a valid URL.')
  const sleep = (ms: number): Promise<void> => delay(ms, undefined, { signal: options.signal })
  const pages = readRegistry(source, { sleep, ...options })
  const first = await pages.next()
  return (async function* () {
    yield* first.value ?? []
    for await (const page of pages) yield* page
  })()
}
