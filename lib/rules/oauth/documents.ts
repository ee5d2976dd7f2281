import {
  OAuthMetadataSchema,
  OAuthProtectedResourceMetadataSchema,
  OpenIdProviderDiscoveryMetadataSchema,
} from '@modelcontextprotocol/core'
import type * as z from 'zod'
import { describeType, type JsonObject } from '../../base/json/value.ts'
import { quoteUrl } from './search.ts'

/** SDK 2's schemas. They refuse all that SDK 1's do. */
const SCHEMAS = {
  resource: OAuthProtectedResourceMetadataSchema,
  oauth: OAuthMetadataSchema,
  openid: OpenIdProviderDiscoveryMetadataSchema,
}

const MAX_ITEMS = 100

export interface RefusedMember {
  key: string
  isMissing: boolean
  /** Such as "scopes_supported is null, not an array". */
  fault: string
}

/** A long list's start and its first item of another type, since a schema reports every bad item. */
function sample(value: unknown): unknown {
  if (!Array.isArray(value) || value.length <= MAX_ITEMS) return value
  const odd = value.findIndex((item) => typeof item !== 'string')
  return [...value.slice(0, MAX_ITEMS), ...(odd < MAX_ITEMS ? [] : [value[odd]])]
}

function describeFault(key: string, value: unknown, issue: z.core.$ZodIssue): string {
  if (value === undefined) return `${key} is missing`
  const [index] = issue.path
  const [subject, found] =
    Array.isArray(value) && typeof index === 'number' ? [`an item of ${key}`, value[index]] : [key, value]
  if (issue.code !== 'invalid_type') return `${subject} is ${quoteUrl(found)}, not an absolute URL`
  return `${subject} is ${describeType(found)}, not ${issue.expected === 'array' ? 'an' : 'a'} ${issue.expected}`
}

/** The members over which the official clients discard a whole metadata document. */
export function refusedMembers(document: JsonObject, kind: keyof typeof SCHEMAS): RefusedMember[] {
  return Object.entries<z.ZodType>(SCHEMAS[kind].shape).flatMap(([key, schema]) => {
    const value = sample(document[key])
    const issue = schema.safeParse(value).error?.issues[0]
    return issue ? [{ key, isMissing: value === undefined, fault: describeFault(key, value, issue) }] : []
  })
}
