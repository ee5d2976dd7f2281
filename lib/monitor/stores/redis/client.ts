import { Redis } from '@upstash/redis/cloudflare'
import { StoreError } from '../../store.ts'

export interface RedisSettings {
  url: string
  token: string
}

export type Argument = string | number

const TIMEOUT_MS = 5000

/**
 * This entry of the client reads no environment, so it serves every runtime. It never retries by itself, since a
 * command whose answer was lost may have run.
 */
export function connectRedis({ url, token }: RedisSettings, timeoutMs = TIMEOUT_MS): Redis {
  return new Redis({
    url,
    token,
    retry: false,
    // Given a signal that is not a function, the client passes an abort off as a result.
    signal: () => AbortSignal.timeout(timeoutMs),
    keepAlive: false,
    automaticDeserialization: false,
    enableAutoPipelining: false,
    enableTelemetry: false,
  })
}

/** Describes a failure in our own words, since the client's messages quote the command and its data. */
function describeFailure(error: unknown): string {
  const { name, message } = error instanceof Error ? error : new Error()
  if (name !== 'UpstashError') return 'Redis did not answer.'
  const [reason = ''] = message.split(', command was:')
  if (/WRONGPASS|NOAUTH|NOPERM|unauthorized/i.test(reason)) return 'Redis refused UPSTASH_REDIS_REST_TOKEN.'
  if (/\bOOM\b|(limit|quota) exceeded/i.test(reason)) return 'Redis has reached a limit of its plan.'
  return 'Redis answered with an error.'
}

/** Upstash Redis with its answers as they are stored, and its failures as `StoreError`s. */
export class RedisClient {
  failuresInARow = 0
  readonly url: string
  readonly #redis: Redis
  readonly #onRequest: (() => void) | undefined

  /** `onRequest` is told of each command, since each is one of a Worker's subrequests. */
  constructor(settings: RedisSettings, onRequest?: () => void) {
    this.url = settings.url
    this.#redis = connectRedis(settings)
    this.#onRequest = onRequest
  }

  /** `mayRepeat` allows a second try after a broken connection, such as one that was closed while idle. */
  async #call<Result>(send: () => Promise<Result>, mayRepeat: boolean): Promise<Result> {
    this.#onRequest?.()
    try {
      const result = await send()
      this.failuresInARow = 0
      return result
    } catch (error) {
      if (mayRepeat && !/^(Upstash|Timeout|Abort)/.test((error as Error).name)) return this.#call(send, false)
      this.failuresInARow++
      throw new StoreError(describeFailure(error))
    }
  }

  /** Runs a command that does no harm if it runs twice. */
  command<Result>(name: string, ...args: Argument[]): Promise<Result> {
    return this.#call(() => this.#redis.exec<Result>([name, ...args]), true)
  }

  /** Runs Lua atomically. Every key that it touches belongs in `keys`, or Upstash reads it from disk under its lock. */
  script<Result>(lua: string, keys: string[], args: Argument[] = [], { mayRepeat = false } = {}): Promise<Result> {
    return this.#call(() => this.#redis.createScript<Result>(lua).exec(keys, args.map(String)), mayRepeat)
  }
}
