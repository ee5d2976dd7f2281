import type { Rule } from '../../model/rule.ts'
import {
  anyObject,
  anything,
  boolean,
  chosen,
  type Fields,
  type FixedShape,
  listOf,
  mapOf,
  type ObjectFields,
  object,
  string,
} from '../../model/shape/shapes.ts'
import { RULES } from './rules.ts'
import { text } from './wording.ts'

export const PUBLISHER_META = 'io.modelcontextprotocol.registry/publisher-provided'

const flag: FixedShape = { ...boolean, expected: 'a boolean' }

/** An object whose further fields depend on its `type`. While that is wrong, the fields of every type are allowed. */
function byType(variants: Record<string, ObjectFields>, rule?: Rule): FixedShape {
  const type = text({ choices: Object.keys(variants), rule })
  const shapes = new Map<unknown, FixedShape>()
  for (const [name, [required, optional]] of Object.entries(variants))
    shapes.set(name, object({ type, ...required }, optional))
  const anyType = object({ type }, Object.assign({}, ...Object.values(variants).flat()))
  return chosen((value) => shapes.get(value.type) ?? anyType)
}

const URI = {
  pattern: /^(?!.*%(?![\da-f]{2}))[a-z][a-z\d+.-]*:[\w\-.~:/?#[\]@!$&'()*+,;=%]+$/i,
  name: 'an absolute URL, with spaces and other special characters percent-encoded',
}

const INPUT: Fields = {
  description: string,
  format: text({ choices: ['string', 'number', 'boolean', 'filepath'] }),
  value: string,
  default: string,
  placeholder: string,
  choices: listOf(string),
  isRequired: flag,
  isSecret: flag,
}
const variables = mapOf(object({}, INPUT))
const NAMED_INPUTS = listOf(object({ name: string }, { ...INPUT, variables }))

// A field that takes `anything` is one that the registry knows and its schema says nothing about.
const ARGUMENT: Fields = { ...INPUT, variables, isRepeated: flag }
const ARGUMENTS = listOf(
  byType({
    positional: [{}, { ...ARGUMENT, name: anything, valueHint: string }],
    named: [{ name: text({ nonEmpty: true, rule: RULES.argumentName }) }, { ...ARGUMENT, valueHint: anything }],
  }),
)

const HTTP_URL = { pattern: /^https?:\/\/\S+$/, name: 'an http:// or https:// URL without spaces' }
const url = text({ form: HTTP_URL, rule: RULES.transportUrl })
const HTTP: ObjectFields = [{ url }, { headers: NAMED_INPUTS }]
const REMOTE: ObjectFields = [{ url }, { headers: NAMED_INPUTS, variables }]

const PACKAGE = object(
  {
    registryType: text({ choices: ['npm', 'pypi', 'nuget', 'oci', 'mcpb', 'cargo'], rule: RULES.registryType }),
    identifier: text({ nonEmpty: true, rule: RULES.identifier }),
    transport: byType({ stdio: [{}, { url: anything }], 'streamable-http': HTTP, sse: HTTP }, RULES.transportType),
  },
  {
    registryBaseUrl: text({ form: URI }),
    version: text({ nonEmpty: true }),
    fileSha256: text({ form: { pattern: /^[a-f\d]{64}$/, name: '64 lower-case hex digits' }, rule: RULES.sha }),
    runtimeHint: string,
    runtimeArguments: ARGUMENTS,
    packageArguments: ARGUMENTS,
    environmentVariables: NAMED_INPUTS,
  },
)

const ICON = object(
  { src: text({ maxLength: 255, form: URI }) },
  {
    mimeType: text({ choices: ['image/png', 'image/jpeg', 'image/jpg', 'image/svg+xml', 'image/webp'] }),
    sizes: listOf(text({ form: { pattern: /^(\d+x\d+|any)$/, name: 'a size such as "48x48", or "any"' } })),
    theme: text({ choices: ['light', 'dark'] }),
  },
)

const source = text({ choices: ['github', 'gitlab'], rule: RULES.repository })

/** The registry's current schema. Older ones differ in the ways that `wording.ts` and `packages.ts` allow for. */
export const MANIFEST = object(
  {
    $schema: text({ form: URI, rule: RULES.schemaUrl }),
    name: text({ maxLength: 200, rule: RULES.name }),
    description: text({ nonEmpty: true, maxLength: 100, rule: RULES.descriptionLength }),
    version: text({ maxLength: 255 }),
  },
  {
    title: text({ nonEmpty: true, maxLength: 100, rule: RULES.title }),
    websiteUrl: text({ form: URI }),
    repository: object({ url: text({ form: URI, rule: RULES.repository }), source }, { id: string, subfolder: string }),
    icons: listOf(ICON),
    packages: listOf(PACKAGE),
    remotes: listOf(byType({ 'streamable-http': REMOTE, sse: REMOTE }, RULES.transportType)),
    _meta: anyObject,
  },
)
