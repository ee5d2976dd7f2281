import { parseHttpUrl } from '../lib/address.ts'
import { dig } from '../lib/json/value.ts'
import { clip } from '../lib/text.ts'
import { describeNetworkError } from '../lib/wire/hops.ts'
import { UsageError } from './output.ts'

export type InstanceCall = <Answer>(method: string, path: string, body?: unknown) => Promise<Answer>

const TOKEN_VARIABLE = 'MCP_LOOKOUT_TOKEN'
const PATIENCE_MS = 120_000

/** Calls the API of an mcp-lookout instance, with the token from the environment. Any refusal is a `UsageError`. */
export function connectToInstance(server: string, whichToken: string): InstanceCall {
  const base = parseHttpUrl(server)
  if (!base) throw new UsageError('--server takes the URL of an mcp-lookout instance, such as http://127.0.0.1:8787.')
  const token = process.env[TOKEN_VARIABLE]?.trim() ?? ''
  if (!/^[\x21-\x7e]+$/.test(token)) throw new UsageError(`Set ${TOKEN_VARIABLE} to ${whichToken}.`)

  return async <Answer>(method: string, path: string, body?: unknown) => {
    const response = await fetch(base.origin + base.pathname.replace(/\/$/, '') + path, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
      redirect: 'manual',
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).catch((error: unknown) => {
      throw new UsageError(`Cannot reach ${base.origin}: ${describeNetworkError(error)}.`)
    })
    const answer: unknown = await response.json().catch(() => undefined)
    if (response.ok && (answer !== undefined || response.status === 204)) return answer as Answer
    const detail = dig(answer, 'detail')
    const why = typeof detail === 'string' ? clip(detail, 1000) : 'Is it an mcp-lookout instance?'
    throw new UsageError(`${base.origin} answered HTTP ${response.status}. ${why}`)
  }
}
