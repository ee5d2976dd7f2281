import * as z from 'zod'
import { parseHttpUrl } from '../base/address.ts'
import { describeType } from '../base/json/value.ts'
import type { Fetch, Resolve } from '../client/http/network.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import type { GrantStore } from '../model/grant.ts'
import { issueOf } from '../model/parse-input.ts'
import type { Rule } from '../model/rule.ts'
import { type OptionKind, type OptionSpec, type OptionTable, VALIDATE_OPTIONS, type ValueOf } from './option-table.ts'

// The schemas that check the options of option-table.ts.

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
  const message = `The value of ${name} holds a line break or another character that HTTP does not allow`
  return /^[\t\x20-\x7e\xa0-\xff]*$/.test(value.trim()) ? undefined : [ARGUMENT_RULES.invalid, message]
}

const MAX_HEADERS = 32
const MAX_HEADER_LENGTH = 16_384

const HeadersSchema = z.record(z.string(), z.string().max(MAX_HEADER_LENGTH)).superRefine((headers, context) => {
  const entries = Object.entries(headers)
  if (entries.length > MAX_HEADERS) context.addIssue(`Must hold at most ${MAX_HEADERS} headers`)
  for (const [name, value] of entries) {
    const mistake = headerMistake(name, value)
    if (mistake) context.addIssue(issueOf(...mistake))
  }
})

const oauthText = z.string().trim().min(1).max(MAX_HEADER_LENGTH)

/** It is strict, since a misspelt `issuer` would leave the secret unpinned. */
export const OAuthSchema = z.strictObject({
  clientId: oauthText,
  clientSecret: oauthText.optional(),
  refreshToken: oauthText.optional(),
  scope: oauthText.optional().describe('Separated by spaces. By default, the scopes that the server asks for.'),
  issuer: oauthText
    .refine(parseHttpUrl, 'Must be a valid URL that begins with http:// or https://')
    .optional()
    .describe('The only authorization server that may get the secrets. By default, the first that the server names.'),
})

const WholeOAuthSchema = OAuthSchema.refine(({ clientSecret, refreshToken }) => clientSecret ?? refreshToken, {
  message: 'Needs a clientSecret, for client credentials, or a refreshToken',
})

function atMost(schema: z.ZodString | z.ZodNumber | z.ZodArray, max: number | undefined): z.ZodType {
  return max === undefined ? schema : schema.max(max)
}

const SCHEMAS: Record<OptionKind, (max?: number) => z.ZodType> = {
  text: (max) => atMost(z.string(), max),
  switch: () => z.boolean(),
  count: (max) => atMost(z.int().min(1), max),
  list: (max) => atMost(z.array(z.string()), max),
  words: (max) => SCHEMAS.list(max),
  endpoint: () => coded(z.string().trim(), endpointMistake),
  timeout: (max = Number.MAX_SAFE_INTEGER) => coded(z.number().max(max, `Must be at most ${max} ms`), timeoutMistake),
  headers: () => HeadersSchema,
  oauth: () => WholeOAuthSchema,
  ruleSettings: () => z.record(z.string(), z.enum(['error', 'warning', 'warn', 'info', 'off'])),
  profiles: (max) => z.union([atMost(z.array(z.unknown()), max), z.record(z.string(), z.unknown())]),
}

/** The schema of an option's value, whether or not the option is required. */
export function schemaOfOption<Spec extends OptionSpec>({ takes, about, max }: Spec): z.ZodType<ValueOf<Spec>> {
  const schema = typeof takes === 'string' ? SCHEMAS[takes](max) : z.enum(takes)
  return schema.describe(about) as z.ZodType<ValueOf<Spec>>
}

export type OptionsSchema<Table extends OptionTable> = z.ZodObject<{
  -readonly [Name in keyof Table]: Table[Name]['required'] extends true
    ? z.ZodType<ValueOf<Table[Name]>>
    : z.ZodOptional<z.ZodType<ValueOf<Table[Name]>>>
}>

/** The schema of a table's options. A front may read them in its own way, and leaves one out by giving no field. */
export function optionsSchema<Table extends OptionTable>(
  table: Table,
  toField: (spec: OptionSpec) => z.ZodType | undefined = schemaOfOption,
): OptionsSchema<Table> {
  const fields = Object.entries(table).flatMap(([name, spec]) => {
    const field = toField(spec)
    return field ? [[name, spec.required ? field : field.optional()]] : []
  })
  return z.object(Object.fromEntries(fields)) as OptionsSchema<Table>
}

// Monitors store these options among their settings.
export const endpointField = schemaOfOption(VALIDATE_OPTIONS.endpoint)
export const headersField = schemaOfOption(VALIDATE_OPTIONS.headers)
export const oauthField = schemaOfOption(VALIDATE_OPTIONS.oauth)
export const probeField = schemaOfOption(VALIDATE_OPTIONS.probe)
export const probeToolsField = schemaOfOption(VALIDATE_OPTIONS.probeTools)

const isFunction = (value: unknown): boolean => typeof value === 'function'

/** The live options that only a program can give, never a request or a flag. */
export const runtimeFields = {
  allowPrivate: z.boolean().optional(),
  fetch: z.custom<Fetch>(isFunction, 'Must be a function').optional(),
  resolve: z.custom<Resolve>(isFunction, 'Must be a function').optional(),
  signal: z.custom<AbortSignal>((value) => value instanceof AbortSignal, 'Must be an AbortSignal').optional(),
  onRefreshToken: z.custom<(refreshToken: string) => void | Promise<void>>(isFunction, 'Must be a function').optional(),
  grantStore: z
    .custom<GrantStore>((value) => isFunction((value as GrantStore)?.exclusively), 'Must be a GrantStore')
    .optional(),
}
