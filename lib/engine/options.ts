import * as z from 'zod'
import { parseHttpUrl } from '../base/address.ts'
import { describeType } from '../base/json/value.ts'
import { LIMITS } from '../base/limits.ts'
import type { Fetch, Resolve } from '../client/http/network.ts'
import { PROBE_POLICIES } from '../client/policy.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { issueOf } from '../model/parse-input.ts'
import type { Rule } from '../model/rule.ts'

type Mistake = [Rule, string] | undefined

/** A field whose mistakes have codes of their own. `schema` then only types and documents it. */
function coded<Schema extends z.ZodType>(
  schema: Schema,
  mistakeIn: (value: unknown) => Mistake,
): z.ZodPreprocess<Schema> {
  return z.preprocess((value, context) => {
    const mistake = mistakeIn(value)
    if (mistake) context.addIssue(issueOf(...mistake))
    return value
  }, schema)
}

const MAX_URL_LENGTH = 8192

// No message quotes the value, since it may hold a credential.
function endpointMistake(value: unknown): Mistake {
  if (value === undefined || value === null) return [ARGUMENT_RULES.endpointMissing, 'Missing value']
  if (typeof value !== 'string') return [ARGUMENT_RULES.endpointType, `Must be a string, not ${describeType(value)}`]
  if (!value.trim()) return [ARGUMENT_RULES.endpointEmpty, 'Must not be empty']
  if (value.length > MAX_URL_LENGTH)
    return [ARGUMENT_RULES.endpointUrl, `Must be a valid URL of at most ${MAX_URL_LENGTH} characters`]
  if (!parseHttpUrl(value))
    return [ARGUMENT_RULES.endpointUrl, 'Must be a valid URL that begins with http:// or https://']
  return undefined
}

function timeoutMistake(value: unknown): Mistake {
  if (!Number.isFinite(value)) return [ARGUMENT_RULES.timeoutType, 'Must be a number of milliseconds']
  return (value as number) > 0 ? undefined : [ARGUMENT_RULES.timeoutRange, 'Must be greater than 0']
}

function headerMistake(name: string, value: string): Mistake {
  if (/^(x-payment|payment-signature)$/i.test(name.trim())) {
    return [ARGUMENT_RULES.paymentHeader, `${name} would send a payment, and mcp-lookout never pays`]
  }
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    return [ARGUMENT_RULES.invalid, 'A header name holds a character that HTTP does not allow']
  if (/^(host|content-length|transfer-encoding|connection|upgrade|expect|keep-alive|mcp-session-id)$/i.test(name)) {
    return [ARGUMENT_RULES.invalid, `${name} belongs to the transport and cannot be set`]
  }
  if (/^[\t\x20-\x7e\xa0-\xff]*$/.test(value.trim())) return undefined
  return [
    ARGUMENT_RULES.invalid,
    `The value of ${name} holds a line break or another character that HTTP does not allow`,
  ]
}

const MAX_HEADERS = 32
const MAX_HEADER_LENGTH = 16_384

export const endpointField = coded(z.string().trim(), endpointMistake).describe(
  'The URL of the MCP endpoint. Its query and userinfo count as credentials.',
)

export function timeoutField(mostMs: number = Number.MAX_SAFE_INTEGER): z.ZodPreprocess<z.ZodNumber> {
  return coded(z.number().max(mostMs, `Must be at most ${mostMs} ms`), timeoutMistake).describe(
    `For one request, in milliseconds (${LIMITS.defaultTimeoutMs} by default). A run ends within three times this.`,
  )
}

export const headersField = z
  .record(z.string(), z.string().max(MAX_HEADER_LENGTH))
  .superRefine((headers, context) => {
    const entries = Object.entries(headers)
    if (entries.length > MAX_HEADERS) context.addIssue(`Must hold at most ${MAX_HEADERS} headers`)
    for (const [name, value] of entries) {
      const mistake = headerMistake(name, value)
      if (mistake) context.addIssue(issueOf(...mistake))
    }
  })
  .describe("Sent to the endpoint's origin only, and masked in every result.")

export const probeField = z
  .enum(PROBE_POLICIES)
  .describe('Which tools are called, without payment, to find their prices. `auto`, or `read-only` with credentials.')

export const probeToolsField = z
  .array(z.string())
  .max(LIMITS.toolCalls)
  .describe('Tools to call besides those of `probe`.')

export const suiteField = z
  .enum(['core', 'full'])
  .describe('`core` (the default) is six probes. `full` is all that apply.')

const isFunction = (value: unknown): boolean => typeof value === 'function'

/** The fields of `LiveOptions`. */
export const liveFields = {
  endpoint: endpointField,
  timeout: timeoutField().optional(),
  headers: headersField.optional(),
  concurrency: z.int().min(1).optional(),
  allowPrivate: z.boolean().optional(),
  fetch: z.custom<Fetch>(isFunction, 'Must be a function').optional(),
  resolve: z.custom<Resolve>(isFunction, 'Must be a function').optional(),
  signal: z.custom<AbortSignal>((value) => value instanceof AbortSignal, 'Must be an AbortSignal').optional(),
}
