import { isPrivateAddress, isPrivateHost } from '../../base/address.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { isOnWorkers, type Resolve } from './network.ts'

interface DnsModule {
  promises: { lookup(name: string, options: { all: true }): Promise<{ address: string }[]> }
}

/** Node and Deno can look a name up. A Worker cannot, but its requests leave from Cloudflare, not from a private network. */
const runtimeResolve: Resolve = async (hostname) => {
  if (isOnWorkers()) return []
  const runtime = globalThis as { process?: { getBuiltinModule?(name: string): unknown } }
  const dns = runtime.process?.getBuiltinModule?.('node:dns') as DnsModule | undefined
  return ((await dns?.promises.lookup(hostname, { all: true })) ?? []).map(({ address }) => address)
}

/** Whether a URL's host is private as spelled, or resolves to a private address. */
export async function leadsToPrivate(url: URL, resolve: Resolve = runtimeResolve): Promise<boolean> {
  if (isPrivateHost(url.hostname)) return true
  // A name that does not resolve is left to `fetch`, whose error says so.
  const addresses = await resolve(url.hostname.replace(/^\[|\]$/g, '')).catch(() => [])
  return addresses.some(isPrivateAddress)
}

interface GuardOptions {
  allowPrivate: boolean
  resolve?: Resolve
  /** The argument that holds the URL. */
  location?: string
}

const LOOKUP_TIMEOUT_MS = 500

/** Refuses a private address up front, for a clear error. The HTTP client checks again before it sends. */
export async function assertAllowed(url: string | URL, options: GuardOptions): Promise<void> {
  if (options.allowPrivate) return
  const target = new URL(url)
  let timer: ReturnType<typeof setTimeout> | undefined
  const tooSlow = new Promise<false>((resolve) => {
    timer = setTimeout(resolve, LOOKUP_TIMEOUT_MS, false)
  })
  const isPrivate = await Promise.race([leadsToPrivate(target, options.resolve), tooSlow])
  clearTimeout(timer)
  if (!isPrivate) return
  const message = `${target.hostname} is a private, loopback or link-local address, which is not allowed here.`
  refuse(ARGUMENT_RULES.privateAddress, options.location ?? 'endpoint', message)
}
