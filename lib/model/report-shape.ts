import { toLocation } from '../base/json/path.ts'
import { ARGUMENT_RULES } from './argument-rules.ts'
import { PROBE_STATUSES } from './compliance.ts'
import { SEVERITIES } from './finding.ts'
import { LIST_NAMES, STATES } from './report.ts'
import {
  anyObject,
  arrayOf,
  boolean,
  either,
  mapOf,
  nothing,
  number,
  object,
  oneOf,
  type Shape,
  string,
  strings,
} from './shape/shapes.ts'
import { visit, type Wording } from './shape/walk.ts'

// The parts of a report that are shown. The API's `ReportSchema` has them all, but a page's script cannot carry zod.

const orNull = (shape: Shape): Shape => either(shape, nothing)
const text = orNull(string)
const objects = arrayOf(anyObject)
const headers = mapOf(string)
const state = oneOf(...STATES)
const notes = arrayOf(object({ name: string, reason: string }, { priced: boolean }))
const offers = arrayOf(object({ price: string, payTo: text, valid: boolean }))

const finding = object(
  { code: string, severity: oneOf(...SEVERITIES), location: string, message: string },
  { fix: string, docs: string, target: string, tool: string, pointer: string, line: number, column: number },
)

const probe = object(
  {
    id: string,
    label: string,
    status: oneOf(...PROBE_STATUSES),
    message: string,
    rationale: string,
    spec: string,
    request: object({ method: string, url: string, headers, body: text }),
    response: orNull(object({ status: number, headers, body: string })),
    latencyMs: number,
    curl: string,
  },
  { excuse: string },
)

const entries = object({
  endpoint: string,
  serverName: text,
  serverVersion: text,
  serverDescription: text,
  capabilities: anyObject,
  tools: objects,
  resources: objects,
  prompts: objects,
  x402: object({ restrictedCalls: objects, paymentOptions: offers, perTool: mapOf(object({ options: offers })) }),
  latency: object({ ping: orNull(number), listTools: orNull(number) }),
  timestamp: string,
})

const REPORT = object(
  {
    verdict: oneOf('pass', 'warn', 'fail', 'unknown'),
    state,
    findings: arrayOf(finding),
    categories: mapOf(boolean),
    entries,
    protocol: object({
      transport: orNull(oneOf('streamable-http', 'sse', 'stdio')),
      era: orNull(oneOf('legacy', 'modern', 'dual')),
      versions: strings,
    }),
    auth: orNull(object({ oauth: boolean, authorizationServers: arrayOf(object({ url: string })) })),
    resourceTemplates: objects,
    coverage: object(
      {
        complete: object(Object.fromEntries(LIST_NAMES.map((name) => [name, boolean]))),
        probed: strings,
        skipped: notes,
        inconclusive: notes,
        credentials: strings,
      },
      { hint: string },
    ),
  },
  {
    mpp: mapOf(object({ options: offers })),
    tokens: object({ total: number, byTool: mapOf(number) }, { partial: boolean }),
    compliance: object({
      state,
      results: arrayOf(probe),
      summary: object({ pass: number, warn: number, fail: number, total: number }, { skip: number }),
    }),
    targets: strings,
  },
)

const rule = ARGUMENT_RULES.unreadable

const WORDING: Wording = {
  mismatch: ({ shape }, { path }) => [{ rule, path, message: `must be ${shape.expected}` }],
  absent: ({ key, isRequired }, { path }) =>
    isRequired ? [{ rule, path: [...path, key], message: 'is missing' }] : [],
}

/** The first reason why a value cannot be shown as a report, such as "findings[0].code is missing". */
export function reportFault(value: unknown): string | undefined {
  const [first] = visit(REPORT, value, { path: [], wording: WORDING, revision: '' })
  return first && `${toLocation(first.path)} ${first.message}`
}
