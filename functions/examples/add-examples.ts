import { CHECK_EXAMPLES } from './checks.ts'
import type { RouteExample, RouteExamples } from './example.ts'
import { INSTANCE_EXAMPLES } from './instance.ts'
import { MONITOR_EXAMPLES } from './monitors.ts'
import { type Operation, type Payload, routesOf, successOf } from './operations.ts'

export const ROUTE_EXAMPLES: RouteExamples = { ...CHECK_EXAMPLES, ...MONITOR_EXAMPLES, ...INSTANCE_EXAMPLES }

function setExample({ content = {} }: Payload, example: unknown, type = Object.keys(content)[0] ?? ''): void {
  const media = content[type]
  if (media) content[type] = { ...media, example }
}

function addExample(operation: Operation, { parameters = {}, headers = {}, body, answer, type }: RouteExample): void {
  operation.parameters = [
    ...(operation.parameters ?? []).map((one) => ({ ...one, example: parameters[one.name] })),
    ...Object.entries(headers).map(([name, example]) => ({ name, in: 'header', schema: { type: 'string' }, example })),
  ]
  if (body) {
    // A route that reads its body itself declares none.
    operation.requestBody ??= { required: true, content: { 'application/json': { schema: { type: 'object' } } } }
    setExample(operation.requestBody, body)
  }
  setExample(successOf(operation)[1], answer, type)
}

/** Writes each route's example into the OpenAPI document. */
export function addExamples<Document extends { paths?: Record<string, object> }>(document: Document): Document {
  for (const { method, path, operation } of routesOf(document)) {
    const example = ROUTE_EXAMPLES[`${method} ${path}`]
    if (example) addExample(operation, example)
  }
  return document
}
