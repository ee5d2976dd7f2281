import type { Path } from '../../base/json/path.ts'
import { describeType, isObject, type JsonObject } from '../../base/json/value.ts'
import { clip, quote } from '../../base/text.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { fieldProblem, isAbsent } from './fields.ts'
import { PAYMENT, SOURCES } from './sources.ts'

const SET_URL = 'Give the URL of what is sold, such as "mcp://tool/NAME".'
const SET_OBJECT = 'Send resource as { "url": "mcp://tool/NAME", "description": "...", "mimeType": "..." }.'

export const RESOURCE_RULES = defineRules(PAYMENT, {
  wrongType: { code: 'PAY-020', title: 'resource is missing, or neither a string nor an object', fix: SET_OBJECT },
  empty: { code: 'PAY-021', title: 'The resource URL is missing or empty', fix: SET_URL },
  urlType: { code: 'PAY-022', title: 'The resource URL is not a string', fix: SET_URL },
  urlFormat: { code: 'PAY-023', title: 'The resource URL is not a URL', fix: SET_URL },
  unknownField: {
    code: 'PAY-024',
    severity: 'warning',
    title: 'resource has an unknown field',
    fix: 'Remove it, or move it to extensions.',
  },
  bareString: { code: 'PAY-025', severity: 'warning', title: 'resource is a string in version 2', fix: SET_OBJECT },
  noDescription: {
    code: 'PAY-026',
    severity: 'warning',
    title: 'A version 1 option has no description',
    source: SOURCES.v1,
    fix: 'Add a description. It may be empty.',
  },
})

const KNOWN_FIELDS = new Set(['url', 'description', 'mimeType', 'serviceName', 'tags', 'iconUrl'])
const MAX_UNKNOWN_FIELDS = 10

function urlProblem(url: unknown, path: Path): Problem | undefined {
  const { empty, urlType, urlFormat } = RESOURCE_RULES
  if (typeof url !== 'string') return fieldProblem(url, 'string', path, { missing: empty, wrongType: urlType })
  if (URL.canParse(url)) return undefined
  return url.trim() === ''
    ? { rule: empty, path, message: 'The resource URL is empty, so clients reject the payment request.' }
    : { rule: urlFormat, path, message: `${quote(url)} is not an absolute URL, so a payer cannot tell what is sold.` }
}

/** Version 2 names the resource once, for the whole payment request. */
export function* checkResource(resource: unknown): Generator<Problem | undefined> {
  const path = ['resource']
  if (typeof resource === 'string') {
    const message =
      'resource is a string, but version 2 specifies an object, so clients that validate the payment request reject it.'
    yield (resource.trim() === '' && urlProblem(resource, path)) || { rule: RESOURCE_RULES.bareString, path, message }
    return
  }
  if (!isObject(resource)) {
    const message = `resource is ${describeType(resource)}, but version 2 requires an object, so clients reject the payment request.`
    yield { rule: RESOURCE_RULES.wrongType, path, message }
    return
  }
  yield urlProblem(resource.url, [...path, 'url'])
  const unknown = Object.keys(resource).filter((key) => !KNOWN_FIELDS.has(key))
  for (const key of unknown.slice(0, MAX_UNKNOWN_FIELDS)) {
    const message = `resource has the field ${quote(key)}, which x402 does not define, so clients ignore it.`
    yield { rule: RESOURCE_RULES.unknownField, path: [...path, clip(key, 200)], message }
  }
}

/** Version 1 names the resource in each option. */
export function* checkOptionResource({ resource, description }: JsonObject): Generator<Problem | undefined> {
  const path = ['resource']
  if (typeof resource === 'string' || isAbsent(resource)) yield urlProblem(resource, path)
  else {
    const message = `resource is ${describeType(resource)}, but version 1 requires a URL string, so clients reject the payment request.`
    yield { rule: RESOURCE_RULES.wrongType, path, message, fix: SET_URL }
  }
  if (typeof description !== 'string') {
    const message = `description is ${describeType(description)}. Version 1 requires a string, and clients that validate the payment request reject it.`
    yield { rule: RESOURCE_RULES.noDescription, path: ['description'], message }
  }
}
