import { setTimeout as sleep } from 'node:timers/promises'
import { parseHttpUrl } from '../lib/base/address.ts'
import { dig } from '../lib/base/json/value.ts'
import { clip } from '../lib/base/text.ts'
import { describeNetworkError } from '../lib/client/http/redirects.ts'
import type { Finding } from '../lib/model/finding.ts'
import { UsageError } from './output.ts'

export type InstanceCall = <Answer>(method: string, path: string, body?: unknown) => Promise<Answer>

const TOKEN_VARIABLE = 'MCP_LOOKOUT_TOKEN'
/** An edit may wait for a running check, and then run its own. */
const TIMEOUT_MS = 240_000
const RATE_LIMIT = { retries: 3, maxWaitSeconds: 60 }

export class InstanceRefusal extends UsageError {
  readonly status: number
  readonly findings: Finding[]
  /** Whether the request's content was at fault, so that another may succeed. */
  readonly isAboutRequest: boolean

  constructor(origin: string, status: number, problem: unknown) {
    const [detail, findings] = [dig(problem, 'detail'), dig(problem, 'findings')]
    const why = typeof detail === 'string' ? clip(detail, 1000) : 'Is it an mcp-lookout instance?'
    super(`${origin} answered HTTP ${status}. ${why}`)
    this.status = status
    this.isAboutRequest = status === 400 || status === 422
    this.findings = Array.isArray(findings) ? findings : []
  }
}

/** A request that met the rate limit did nothing, so it is safe to send again. */
async function withinRateLimit(send: () => Promise<Response>, retries: number = RATE_LIMIT.retries): Promise<Response> {
  const response = await send()
  const seconds = Number(response.headers.get('retry-after'))
  const isBrief = seconds > 0 && seconds <= RATE_LIMIT.maxWaitSeconds
  if (response.status !== 429 || !isBrief || retries === 0) return response
  await response.body?.cancel()
  process.stderr.write(`Waiting ${seconds} s for the instance's rate limit.\n`)
  await sleep(seconds * 1000)
  return withinRateLimit(send, retries - 1)
}

/** Calls the API of an mcp-lookout instance, with the token from the environment. Any refusal is a `UsageError`. */
export function connectToInstance(server: string, whichToken: string): InstanceCall {
  const base = parseHttpUrl(server)
  if (!base) throw new UsageError('--server takes the URL of an mcp-lookout instance, such as http://127.0.0.1:8787.')
  const token = process.env[TOKEN_VARIABLE]?.trim() ?? ''
  if (!/^[\x21-\x7e]+$/.test(token)) throw new UsageError(`Set ${TOKEN_VARIABLE} to ${whichToken}.`)

  return async <Answer>(method: string, path: string, body?: unknown) => {
    const send = (): Promise<Response> =>
      fetch(base.origin + base.pathname.replace(/\/$/, '') + path, {
        method,
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        body: body === undefined ? undefined : JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      })
    const response = await withinRateLimit(send).catch((error: unknown) => {
      throw new UsageError(`Cannot reach ${base.origin}: ${describeNetworkError(error)}.`)
    })
    const answer: unknown = await response.json().catch(() => undefined)
    if (response.ok && (answer !== undefined || response.status === 204)) return answer as Answer
    throw new InstanceRefusal(base.origin, response.status, answer)
  }
}
