import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import {
  allOf,
  type FixedShape,
  integer,
  object,
  onlyIn,
  type Shape,
  since,
  string,
} from '../../../model/shape/shapes.ts'
import { identifier } from '../ids.ts'
import { clientCapabilities } from './capabilities.ts'
import { inputResponses } from './client-features.ts'
import { implementation, logLevel } from './common.ts'
import type { Method } from './methods.ts'

export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion'

export const legacyRequest: Shape = object({}, { _meta: object({}, { progressToken: identifier }) })

const modernRequest = object({
  _meta: object(
    { [VERSION_KEY]: string, 'io.modelcontextprotocol/clientCapabilities': clientCapabilities },
    {
      'io.modelcontextprotocol/clientInfo': implementation,
      'io.modelcontextprotocol/logLevel': logLevel,
      progressToken: identifier,
    },
  ),
})

const notification = object(
  {},
  { _meta: object({}, { 'io.modelcontextprotocol/subscriptionId': since(MODERN, identifier) }) },
)

export const taskRequest: Shape = onlyIn(LATEST_LEGACY, object({}, { task: object({}, { ttl: integer }) }))

const retry = since(MODERN, object({}, { inputResponses, requestState: string }))

export function paramsOf(method: Method): FixedShape {
  if (method.role === 'notification') return allOf(method.params, notification)
  return allOf(
    method.params,
    method.isInput ? legacyRequest : since(MODERN, modernRequest, legacyRequest),
    method.asTask ? taskRequest : undefined,
    method.mayNeedInput ? retry : undefined,
  )
}
