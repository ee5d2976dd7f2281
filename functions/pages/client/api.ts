import type { Finding } from '../../../lib/model/finding.ts'

class ApiError extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

export function wantsToken(error: unknown): boolean {
  return error instanceof ApiError && error.status === 401
}

interface Call {
  method?: 'GET' | 'POST'
  token?: string
  body?: object
  signal?: AbortSignal
}

function explain(status: number, problem: { detail?: string; findings?: Finding[] } | undefined): string {
  const mistakes = problem?.findings?.map(({ location, message }) => `${location}: ${message}`).join('\n')
  return (
    mistakes || problem?.detail || `This instance answered HTTP ${status}, with nothing that we can read. Try again.`
  )
}

/** Calls this instance's own API. Throws an `ApiError` whose message is fit to show. */
export async function api<Answer>(path: string, { method = 'GET', token, body, signal }: Call): Promise<Answer> {
  if (token && !/^[!-~]+$/.test(token)) throw new ApiError(401, 'That is not a token.')
  const response = await fetch(path, {
    method,
    headers: {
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
  const answer = await response.json().catch(() => undefined)
  if (!response.ok || answer === undefined) throw new ApiError(response.status, explain(response.status, answer))
  return answer
}
