import type { TokenKind } from '../access.ts'
import type { Schema } from '../pages/reference-schema.tsx'

export interface Payload {
  description?: string
  required?: boolean
  content?: Record<string, { schema: Schema; example?: unknown }>
}

export interface Parameter {
  name: string
  in: string
  required?: boolean
  description?: string
  schema: Schema
  example?: string | number
}

/** An operation of the OpenAPI document, as `addRoute` describes it and `addExamples` completes it. */
export interface Operation {
  tags: string[]
  summary: string
  description?: string
  'x-token'?: TokenKind
  parameters?: Parameter[]
  requestBody?: Payload
  responses: Record<string, Payload>
}

export interface Route {
  /** In capitals. */
  method: string
  path: string
  operation: Operation
}

export function routesOf({ paths = {} }: { paths?: Record<string, object> }): Route[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, operation })),
  )
}

/** The first status that the operation lists, which is its usual answer. */
export function successOf({ responses }: Operation): [status: string, payload: Payload] {
  return Object.entries(responses)[0] as [string, Payload]
}

/** The example of a request's or an answer's body, with its media type. */
export function exampleIn({ content = {} }: Payload = {}): { type: string; value: unknown } | undefined {
  const [type, media] = Object.entries(content).find(([, { example }]) => example !== undefined) ?? []
  return type === undefined ? undefined : { type, value: media?.example }
}
