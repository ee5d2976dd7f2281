import { NAME, VERSION } from '../../lib/base/version.ts'
import { JsonObjectSchema } from '../../lib/model/schemas.ts'
import { PUBLIC } from '../access.ts'
import { addExamples } from '../examples/add-examples.ts'
import { addRoute, type Router } from '../route.ts'

export type OpenApiDocument = ReturnType<Router['getOpenAPI31Document']>

const INFO = {
  title: NAME,
  version: VERSION,
  description:
    'Validate, lint, compare and monitor MCP servers. Errors are `application/problem+json`. Validating a broken server is a 200. Later releases may add fields, codes and enum values, so tolerate those that you do not know.',
  license: { name: 'MIT', identifier: 'MIT' },
}

/** Call it after every other route is mounted. Gives the function that makes the document, on first use. */
export function addOpenApiRoute(app: Router): () => OpenApiDocument {
  let document: OpenApiDocument | undefined
  const describeApi = (): OpenApiDocument => {
    document ??= addExamples(app.getOpenAPI31Document({ openapi: '3.1.0', info: INFO, servers: [{ url: '/' }] }))
    return document
  }
  app.openAPIRegistry.registerComponent('securitySchemes', 'bearer', {
    type: 'http',
    scheme: 'bearer',
    description:
      "The API token, the admin token or a monitor's token, as each route says in its description and in `x-token`.",
  })
  addRoute(app, {
    method: 'get',
    path: '/openapi.json',
    tag: 'Instance',
    summary: 'This API, in OpenAPI 3.1',
    access: PUBLIC,
    responses: { 200: { description: 'The document.', json: JsonObjectSchema } },
    handle: (c) => c.json(describeApi() as object),
  })
  return describeApi
}
