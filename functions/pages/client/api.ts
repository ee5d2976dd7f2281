import { explainProblem } from '../wording.ts'

class ApiError extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

/** The HTTP status of a failed call, or 0 if no answer came. */
export function statusOfError(error: unknown): number {
  return error instanceof ApiError ? error.status : 0
}

export function wantsToken(error: unknown): boolean {
  return statusOfError(error) === 401
}

export interface Call {
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE'
  headers?: Record<string, string>
  token?: string
  body?: object
  signal?: AbortSignal
  /** Is given the headers of the answer. */
  onHeaders?(headers: Headers): void
}

/** Calls this instance's own API. Throws an `ApiError` whose message is fit to show. */
export async function api<Answer>(path: string, call: Call): Promise<Answer> {
  const { method = 'GET', token, headers, body, signal } = call
  if (token && !/^[!-~]+$/.test(token)) throw new ApiError(401, 'That is not a token.')
  const response = await fetch(path, {
    method,
    headers: {
      ...headers,
      ...(body && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: body && JSON.stringify(body),
    // Under the page's `no-referrer`, some browsers send `Origin: null`, which a local instance refuses.
    referrerPolicy: 'same-origin',
    signal,
  }).catch(() => {
    throw new ApiError(0, 'This mcp-lookout instance did not answer. Check your connection, and try again.')
  })
  call.onHeaders?.(response.headers)
  if (response.status === 204) return undefined as Answer
  const answer = await response.json().catch(() => undefined)
  if (!response.ok || answer === undefined) throw new ApiError(response.status, explainProblem(response.status, answer))
  return answer
}
