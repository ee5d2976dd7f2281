import { sleep } from '../../../base/time.ts'
import { QuotaError, StoreError } from '../../store.ts'
import { parseRecord } from '../codec.ts'

interface PutOptions {
  metadata?: unknown
  expirationTtl?: number
}

export interface Listed<Metadata> {
  name: string
  metadata: Metadata
}

interface ListOptions {
  prefix: string
  cursor?: string
  limit?: number
}

/** The part of a Workers KV binding that we use. */
export interface KvNamespace {
  get(key: string): Promise<string | null>
  getWithMetadata(key: string, type: 'arrayBuffer'): Promise<{ value: ArrayBuffer | null; metadata: unknown }>
  put(key: string, value: string | ArrayBuffer, options?: PutOptions): Promise<void>
  delete(key: string): Promise<void>
  list(
    options: ListOptions,
  ): Promise<{ keys: { name: string; metadata?: unknown }[]; list_complete: boolean; cursor?: string }>
}

const WRITE_TRIES = 3

const QUOTAS: Record<string, string> = { get: 'reads', put: 'writes', delete: 'deletes', list: 'lists' }

/** The error for a spent daily quota, which KV reports as "KV put() limit exceeded for the day." */
function quotaErrorOf(cause: unknown): QuotaError | undefined {
  const said = String(cause)
  if (!/limit exceeded for the day|free usage limit/i.test(said)) return undefined
  const operations = QUOTAS[/\b(get|put|delete|list)/i.exec(said)?.[1]?.toLowerCase() ?? ''] ?? 'operations'
  const message = `The daily quota of Workers KV ${operations} is used up until 00:00 UTC. An instance needs Workers Paid, which has no such quota.`
  return new QuotaError(message, { cause })
}

/** KV with its operations counted, its failures as `StoreError`s, and retries for its limit of one write per key a second. */
export class KvClient {
  operations = 0
  readonly #kv: KvNamespace

  constructor(kv: KvNamespace) {
    this.#kv = kv
  }

  async #call<Result>(operation: () => Promise<Result>, tries = 1): Promise<Result> {
    this.operations++
    try {
      return await operation()
    } catch (cause) {
      const quotaError = quotaErrorOf(cause)
      if (quotaError) throw quotaError
      if (tries === 1 || !/\b429\b/.test(String(cause))) throw new StoreError('Workers KV did not answer.', { cause })
      await sleep(1050)
      return this.#call(operation, tries - 1)
    }
  }

  async text(key: string): Promise<string | undefined> {
    return (await this.#call(() => this.#kv.get(key))) ?? undefined
  }

  async record<Stored extends { formatVersion: number }>(key: string): Promise<Stored | undefined> {
    const text = await this.text(key)
    return text === undefined ? undefined : parseRecord<Stored>(text)
  }

  async bytes<Metadata>(key: string): Promise<{ value: ArrayBuffer; metadata: Metadata } | undefined> {
    const { value, metadata } = await this.#call(() => this.#kv.getWithMetadata(key, 'arrayBuffer'))
    return value ? { value, metadata: metadata as Metadata } : undefined
  }

  put(key: string, value: string | ArrayBuffer, options?: PutOptions): Promise<void> {
    return this.#call(() => this.#kv.put(key, value, options), WRITE_TRIES)
  }

  delete(key: string): Promise<void> {
    return this.#call(() => this.#kv.delete(key), WRITE_TRIES)
  }

  async page<Metadata>(options: ListOptions): Promise<{ keys: Listed<Metadata>[]; cursor?: string }> {
    const { keys, list_complete, cursor } = await this.#call(() => this.#kv.list(options))
    return { keys: keys as Listed<Metadata>[], cursor: list_complete ? undefined : cursor }
  }

  /** The keys under a prefix, or the first `max`. A page may be short or empty before the list ends. */
  async keys<Metadata>(prefix: string, max = Number.POSITIVE_INFINITY): Promise<Listed<Metadata>[]> {
    let keys: Listed<Metadata>[] = []
    let cursor: string | undefined
    do {
      const page = await this.page<Metadata>({ prefix, cursor, limit: Math.min(1000, max - keys.length) })
      keys = keys.concat(page.keys)
      cursor = page.cursor
    } while (cursor && keys.length < max)
    return keys
  }
}
