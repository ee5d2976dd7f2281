import { OpenAPIHono, type RouteConfig } from '@hono/zod-openapi'
import type * as z from 'zod'
import { parseToPassOn } from '../lib/engine/unknown-options.ts'
import { parseInput } from '../lib/model/parse-input.ts'
import type { RouteAccess } from './access.ts'
import { readJsonBody } from './body.ts'
import type { AppContext, AppEnv } from './context.ts'
import { ProblemSchema } from './problem.ts'

export type Router = OpenAPIHono<AppEnv>

export function createRouter(): Router {
  return new OpenAPIHono<AppEnv>()
}

export interface RouteSpec<Body extends z.ZodType, Query extends z.ZodObject, Extra = unknown> {
  method: 'get' | 'post' | 'patch' | 'delete'
  /** As OpenAPI writes it: `/v1/monitors/{id}`. */
  path: string
  /** Hono's pattern, where it is more than `path` with `:name` for each `{name}`. */
  pattern?: string
  tag: string
  summary: string
  description?: string
  access: RouteAccess
  query?: Query
  body?: Body
  /** The body, or else the query, is options for a public function, which warns of a misspelt one. */
  passesOn?: true
  /** By status. `json` is the schema of a JSON answer, and `text` lists other media types. */
  responses: Record<string, { description: string; json?: z.ZodType; text?: readonly string[] }>
  handle(c: AppContext, input: { body: z.output<Body>; query: z.output<Query> } & Extra): Response | Promise<Response>
}

/**
 * Serves a route and enters it in the OpenAPI document, from one declaration. Access is checked before the body is read.
 *
 * @example
 * addRoute(router, { method: 'post', path: '/v1/echo', access: ONE_SHOT, body: Echo, handle: (c, { body }) => c.json(body), ... })
 */
export function addRoute<Body extends z.ZodType = z.ZodUndefined, Query extends z.ZodObject = z.ZodObject>(
  router: Router,
  spec: RouteSpec<Body, Query>,
): void {
  router.openAPIRegistry.registerPath(describe(spec))
  router.on(spec.method, spec.pattern ?? spec.path.replace(/\{(\w+)\}/g, ':$1'), async (c) => {
    await spec.access.admit(c)
    const parseOptions = (spec.passesOn ? parseToPassOn : parseInput) as typeof parseInput
    const query = spec.query && (spec.body ? parseInput : parseOptions)(spec.query, c.req.query())
    const body = spec.body && parseOptions(spec.body, await readJsonBody(c.req.raw))
    return spec.handle(c, { body, query } as Parameters<typeof spec.handle>[1])
  })
}

function describe(spec: RouteSpec<z.ZodType, z.ZodObject>): RouteConfig {
  const responses: RouteConfig['responses'] = {
    default: {
      description: 'A refusal or a failure.',
      content: { 'application/problem+json': { schema: ProblemSchema } },
    },
  }
  for (const [status, { description, json, text = [] }] of Object.entries(spec.responses)) {
    const content = {
      ...(json && { 'application/json': { schema: json } }),
      ...Object.fromEntries(text.map((type) => [type, { schema: { type: 'string' as const } }])),
    }
    responses[status] = { description, ...(Object.keys(content).length > 0 && { content }) }
  }
  return {
    method: spec.method,
    path: spec.path,
    tags: [spec.tag],
    summary: spec.summary,
    description: [spec.description, spec.access.description].filter(Boolean).join('\n\n'),
    security: spec.access.security,
    ...(spec.access.token && { 'x-token': spec.access.token }),
    parameters: Array.from(spec.path.matchAll(/\{(\w+)\}/g), ([, name]) => ({
      name: name as string,
      in: 'path' as const,
      required: true,
      schema: { type: 'string' as const },
    })),
    request: {
      query: spec.query,
      body: spec.body && { required: true, content: { 'application/json': { schema: spec.body } } },
    },
    responses,
  }
}
