import { dig } from '../../base/json/value.ts'
import type { Rule } from '../../model/rule.ts'
import { RULES } from './rules.ts'

interface Common {
  required?: boolean
  /** The rule that a departure is reported under, where that is not `server-json/schema`. */
  rule?: Rule
}

export interface TextShape extends Common {
  type: 'string'
  oneOf?: readonly string[]
  nonEmpty?: boolean
  maxLength?: number
  form?: { pattern: RegExp; name: string }
}

export interface ObjectShape extends Common {
  type: 'object'
  /** The known fields, which may depend on the object's `type`. Without them, any key is allowed. */
  fields?: (value: unknown) => Fields
  values?: Shape
}

export type Shape =
  TextShape | ObjectShape | (Common & ({ type: 'boolean' } | { type: 'any' } | { type: 'array'; items: Shape }))
type Fields = Record<string, Shape>

export const PUBLISHER_META = 'io.modelcontextprotocol.registry/publisher-provided'

const text = (more: Omit<TextShape, 'type'> = {}): Shape => ({ type: 'string', ...more })
const list = (items: Shape): Shape => ({ type: 'array', items })
const object = (fields: Fields): Shape => ({ type: 'object', fields: () => fields })
const FLAG: Shape = { type: 'boolean' }
/** A field that the registry knows and its schema says nothing about. */
const ANY: Shape = { type: 'any' }

/** An object whose further fields depend on its `type`. While that is wrong, the fields of every type are allowed. */
function byType(variants: Record<string, Fields>, rule?: Rule): ObjectShape {
  const type = text({ required: true, oneOf: Object.keys(variants), rule })
  const anyType = Object.values(variants).flatMap((fields) => Object.entries(fields))
  const fallback = Object.fromEntries(anyType.map(([key, shape]) => [key, { ...shape, required: false }]))
  const variantOf = (name: unknown): unknown => (typeof name === 'string' ? dig(variants, name) : undefined)
  return { type: 'object', fields: (value) => ({ type, ...(variantOf(dig(value, 'type')) ?? fallback) }) }
}

const URI = {
  pattern: /^(?!.*%(?![\da-f]{2}))[a-z][a-z\d+.-]*:[\w\-.~:/?#[\]@!$&'()*+,;=%]+$/i,
  name: 'an absolute URL, with spaces and other special characters percent-encoded',
}

const INPUT: Fields = {
  description: text(),
  format: text({ oneOf: ['string', 'number', 'boolean', 'filepath'] }),
  value: text(),
  default: text(),
  placeholder: text(),
  choices: list(text()),
  isRequired: FLAG,
  isSecret: FLAG,
}
const variables: Shape = { type: 'object', values: object(INPUT) }
const NAMED_INPUTS = list(object({ ...INPUT, variables, name: text({ required: true }) }))

const ARGUMENT: Fields = { ...INPUT, variables, isRepeated: FLAG }
const ARGUMENTS = list(
  byType({
    positional: { ...ARGUMENT, name: ANY, valueHint: text() },
    named: { ...ARGUMENT, valueHint: ANY, name: text({ required: true, nonEmpty: true, rule: RULES.argumentName }) },
  }),
)

const HTTP: Fields = {
  url: text({
    required: true,
    form: { pattern: /^https?:\/\/\S+$/, name: 'an http:// or https:// URL without spaces' },
    rule: RULES.transportUrl,
  }),
  headers: NAMED_INPUTS,
}
const REMOTE: Fields = { ...HTTP, variables }

const PACKAGE = object({
  registryType: text({
    required: true,
    oneOf: ['npm', 'pypi', 'nuget', 'oci', 'mcpb', 'cargo'],
    rule: RULES.registryType,
  }),
  registryBaseUrl: text({ form: URI }),
  identifier: text({ required: true, nonEmpty: true, rule: RULES.identifier }),
  version: text({ nonEmpty: true }),
  fileSha256: text({ form: { pattern: /^[a-f\d]{64}$/, name: '64 lower-case hex digits' }, rule: RULES.sha }),
  transport: {
    ...byType({ stdio: { url: ANY }, 'streamable-http': HTTP, sse: HTTP }, RULES.transportType),
    required: true,
  },
  runtimeHint: text(),
  runtimeArguments: ARGUMENTS,
  packageArguments: ARGUMENTS,
  environmentVariables: NAMED_INPUTS,
})

const ICON = object({
  src: text({ required: true, maxLength: 255, form: URI }),
  mimeType: text({ oneOf: ['image/png', 'image/jpeg', 'image/jpg', 'image/svg+xml', 'image/webp'] }),
  sizes: list(text({ form: { pattern: /^(\d+x\d+|any)$/, name: 'a size such as "48x48", or "any"' } })),
  theme: text({ oneOf: ['light', 'dark'] }),
})

/** The registry's current schema. Older ones differ in the ways that `structure.ts` and `packages.ts` allow for. */
export const MANIFEST = object({
  $schema: text({ required: true, form: URI, rule: RULES.schemaUrl }),
  name: text({ required: true, maxLength: 200, rule: RULES.name }),
  title: text({ nonEmpty: true, maxLength: 100, rule: RULES.title }),
  description: text({ required: true, nonEmpty: true, maxLength: 100, rule: RULES.descriptionLength }),
  version: text({ required: true, maxLength: 255 }),
  websiteUrl: text({ form: URI }),
  repository: object({
    url: text({ required: true, form: URI, rule: RULES.repository }),
    source: text({ required: true, oneOf: ['github', 'gitlab'], rule: RULES.repository }),
    id: text(),
    subfolder: text(),
  }),
  icons: list(ICON),
  packages: list(PACKAGE),
  remotes: list(byType({ 'streamable-http': REMOTE, sse: REMOTE }, RULES.transportType)),
  _meta: { type: 'object' },
})
