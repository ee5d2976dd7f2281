import { LATEST_LEGACY, MODERN } from '../../../model/revisions.ts'
import { VERSION_KEY } from '../../../model/saved-message.ts'
import type { FixedShape, Shape } from '../../../model/shape/shapes.ts'
import * as s from '../../../model/shape/shapes.ts'
import { identifier } from '../ids.ts'
import { clientCapabilities } from './capabilities.ts'
import { inputResponses } from './client-features.ts'
import { implementation, logLevel } from './common.ts'
import type { Method } from './methods.ts'

export const legacyRequest: Shape = s.object({}, { _meta: s.object({}, { progressToken: identifier }) })

const modernRequest = s.object({
  _meta: s.object(
    { [VERSION_KEY]: s.string, 'io.modelcontextprotocol/clientCapabilities': clientCapabilities },
    {
      'io.modelcontextprotocol/clientInfo': implementation,
      'io.modelcontextprotocol/logLevel': logLevel,
      progressToken: identifier,
    },
  ),
})

const notification = s.object(
  {},
  { _meta: s.object({}, { 'io.modelcontextprotocol/subscriptionId': s.since(MODERN, identifier) }) },
)

export const taskRequest: Shape = s.onlyIn(LATEST_LEGACY, s.object({}, { task: s.object({}, { ttl: s.integer }) }))

const retry = s.since(MODERN, s.object({}, { inputResponses, requestState: s.string }))

export function paramsOf(method: Method): FixedShape {
  if (method.role === 'notification') return s.allOf(method.params, notification)
  return s.allOf(
    method.params,
    method.isInput ? legacyRequest : s.since(MODERN, modernRequest, legacyRequest),
    method.asTask ? taskRequest : undefined,
    method.mayNeedInput ? retry : undefined,
  )
}
