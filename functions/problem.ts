import * as z from 'zod'
import { DAY_SECONDS } from '../lib/base/time.ts'
import { LoginError } from '../lib/client/grant/login.ts'
import { ARGUMENT_RULES } from '../lib/model/argument-rules.ts'
import { type Finding, InputError } from '../lib/model/finding.ts'
import { FindingSchema } from '../lib/model/schemas.ts'
import { CutShort, KeyReused, Refusal, SealedError } from '../lib/monitor/errors.ts'
import { ConfigError } from '../lib/monitor/instance/variables.ts'
import { QuotaError, StoreError } from '../lib/monitor/store.ts'

const TITLES = {
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  409: 'Conflict',
  413: 'Content Too Large',
  422: 'Unprocessable Content',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
  502: 'Bad Gateway',
  503: 'Service Unavailable',
} as const

export const ProblemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string(),
    findings: z.array(FindingSchema).optional(),
  })
  .meta({ id: 'Problem' })

interface ProblemExtras {
  findings?: Finding[]
  headers?: Record<string, string>
}

/** Thrown anywhere in a handler, it is answered as `application/problem+json`. */
export class HttpProblem extends Error {
  readonly status: keyof typeof TITLES
  readonly extras: ProblemExtras

  constructor(status: keyof typeof TITLES, detail: string, extras: ProblemExtras = {}) {
    super(detail)
    this.status = status
    this.extras = extras
  }
}

function secondsToMidnight(): number {
  return DAY_SECONDS - (Math.floor(Date.now() / 1000) % DAY_SECONDS)
}

export function toProblem(error: unknown): HttpProblem {
  if (error instanceof HttpProblem) return error
  if (error instanceof ConfigError) return new HttpProblem(500, error.message)
  if (error instanceof KeyReused) return new HttpProblem(422, error.message)
  if (error instanceof Refusal) return new HttpProblem(error.reason === 'missing' ? 404 : 409, error.message)
  if (error instanceof LoginError) return new HttpProblem(502, error.message)
  if (error instanceof SealedError) return new HttpProblem(409, error.message)
  if (error instanceof StoreError || error instanceof CutShort) {
    const detail = `${error.message} This says nothing about the server.`
    const seconds = error instanceof QuotaError ? secondsToMidnight() : 10
    return new HttpProblem(503, detail, { headers: { 'retry-after': String(seconds) } })
  }
  if (error instanceof InputError) {
    const tooLarge = error.findings.some(({ code }) => code === ARGUMENT_RULES.pastLimit.code)
    return new HttpProblem(tooLarge ? 413 : 400, error.message, { findings: error.findings })
  }
  // A message may quote a URL or a header, so only the kind of error and its frames are logged.
  const { name, stack } = error instanceof Error ? error : new Error()
  const frames = (stack ?? '').split('\n').filter((line) => /^\s+at /.test(line))
  console.error(JSON.stringify({ event: 'unexpected-error', name, frames: frames.map((line) => line.trim()) }))
  return new HttpProblem(500, 'mcp-lookout failed. This says nothing about the server that you asked about.')
}

export function problemResponse(error: unknown): Response {
  const { status, message, extras } = toProblem(error)
  const body = { type: 'about:blank', title: TITLES[status], status, detail: message, findings: extras.findings }
  return new Response(JSON.stringify(body), {
    status,
    headers: { 'content-type': 'application/problem+json', ...extras.headers },
  })
}
