import * as z from 'zod'
import { COMPLIANCE_OPTIONS } from '../../lib/engine/option-table.ts'
import { PROBE_STATUSES } from '../../lib/model/compliance.ts'
import { FindingSchema, JsonObjectSchema, StateSchema, TokensSchema, VerdictSchema } from '../../lib/model/schemas.ts'

const text = z.string().nullable()
const strings = z.array(z.string())
const headers = z.record(z.string(), z.string())
const objects = z.array(JsonObjectSchema)

export const ComplianceSchema = z
  .object({
    endpoint: z.string(),
    suite: z.enum(COMPLIANCE_OPTIONS.suite.takes),
    state: StateSchema,
    results: z.array(
      z
        .object({
          id: z.string(),
          label: z.string(),
          status: z.enum(PROBE_STATUSES).describe('`skip`: a broken body that was not sent.'),
          message: z.string(),
          rationale: z.string(),
          spec: z.string(),
          request: z.object({ method: z.string(), url: z.string(), headers, body: text }),
          response: z.object({ status: z.number(), headers, body: z.string() }).nullable(),
          latencyMs: z.number(),
          curl: z.string().describe('Repeats the request in a POSIX shell.'),
          excuse: z
            .enum(['unverified', 'sdk-default'])
            .optional()
            .describe("Why a `warn` is no fault of the server's own code."),
        })
        .meta({ id: 'ProbeResult' }),
    ),
    summary: z.object({
      pass: z.number(),
      warn: z.number(),
      fail: z.number(),
      skip: z.number().optional(),
      total: z.number(),
    }),
    startedAt: z.string(),
    finishedAt: z.string(),
    findings: z.array(FindingSchema).optional().describe('Warnings of misspelt options.'),
  })
  .meta({ id: 'Compliance' })

const terms = {
  scheme: text,
  amount: text,
  asset: text,
  payTo: text,
  maxTimeoutSeconds: z.number().nullable(),
  extra: JsonObjectSchema.nullable(),
}

const PaymentOptionSchema = z
  .object({ ...terms, network: text, valid: z.boolean(), price: z.string().describe('Such as "0.01 USDC on Base".') })
  .meta({ id: 'PaymentOption' })

const X402Schema = z.object({
  version: z.number().nullable(),
  restrictedCalls: z.array(z.object({ toolName: z.string(), paymentRequired: z.unknown() })),
  paymentOptions: z.array(PaymentOptionSchema),
  networks: strings,
  schemes: strings,
  perTool: z.record(
    z.string(),
    z.object({
      x402Version: z.number().nullable(),
      resource: z.unknown(),
      networks: strings,
      options: z.array(PaymentOptionSchema),
      byNetwork: z.record(z.string(), z.object(terms)),
    }),
  ),
})

const AuthSchema = z.object({
  oauth: z.boolean(),
  challenge: text,
  resourceMetadataUrl: text,
  resource: text,
  scopes: strings,
  authorizationServers: z.array(
    z.object({
      url: z.string(),
      metadataUrl: text,
      issuer: text,
      authorizationEndpoint: text,
      tokenEndpoint: text,
      registrationEndpoint: text,
      supportsPkceS256: z.boolean(),
      supportsClientIdMetadata: z.boolean(),
    }),
  ),
  complete: z.boolean(),
})

const flag = z.boolean()
const notes = z.array(z.object({ name: z.string(), reason: z.string() }))

export const ReportSchema = z
  .object({
    formatVersion: z.literal(1),
    status: flag.describe('True when there are no findings at all.'),
    verdict: VerdictSchema,
    state: StateSchema,
    findings: z.array(FindingSchema),
    categories: z.object({
      isReachable: flag,
      supportsMcp: flag,
      hasTools: flag,
      hasResources: flag,
      hasPrompts: flag,
      supportsX402: flag,
      hasValidPaymentRequirements: flag,
      supportsExactScheme: flag,
      supportsEvm: flag,
      supportsSolana: flag,
      supportsTasks: flag,
      supportsMcpApps: flag,
    }),
    entries: z.object({
      endpoint: z.string(),
      serverName: text,
      serverVersion: text,
      serverDescription: text,
      protocolVersion: text,
      capabilities: JsonObjectSchema,
      instructions: text,
      tools: objects,
      resources: objects,
      prompts: objects,
      x402: X402Schema,
      latency: z.object({ ping: z.number().nullable(), listTools: z.number().nullable() }),
      timestamp: z.string(),
    }),
    protocol: z.object({
      transport: z.enum(['streamable-http', 'sse', 'stdio']).nullable(),
      era: z.enum(['legacy', 'modern', 'dual']).nullable(),
      versions: strings,
      unconfirmedEra: z.enum(['legacy', 'modern']).optional(),
    }),
    auth: AuthSchema.nullable(),
    resourceTemplates: objects,
    coverage: z.object({
      complete: z.object({ tools: flag, resources: flag, resourceTemplates: flag, prompts: flag }),
      probed: strings,
      skipped: z.array(
        notes.element.extend({ priced: flag.optional().describe('True if the tool states or advertises a price.') }),
      ),
      hint: z.string().optional(),
      inconclusive: notes,
      credentials: strings,
    }),
    mpp: z
      .record(z.string(), z.object({ options: z.array(PaymentOptionSchema) }))
      .optional()
      .describe('The tools that charge through MPP, by name.'),
    retryAfterSeconds: z.number().optional(),
    tokens: TokensSchema.optional(),
    compliance: ComplianceSchema.optional(),
    targets: strings.optional(),
  })
  .meta({ id: 'Report' })
