import type { Rule } from '../../model/rule.ts'
import type { Fields, FixedShape, ObjectFields } from '../../model/shape/shapes.ts'
import * as s from '../../model/shape/shapes.ts'
import { RULES } from './rules.ts'
import { text } from './wording.ts'

export const PUBLISHER_META = 'io.modelcontextprotocol.registry/publisher-provided'

const flag: FixedShape = { ...s.boolean, expected: 'a boolean' }

/** An object whose further fields depend on its `type`. While that is wrong, the fields of every type are allowed. */
function byType(variants: Record<string, ObjectFields>, rule?: Rule): FixedShape {
  const type = text({ choices: Object.keys(variants), rule })
  const shapes = new Map<unknown, FixedShape>()
  for (const [name, [required, optional]] of Object.entries(variants))
    shapes.set(name, s.object({ type, ...required }, optional))
  const anyType = s.object({ type }, Object.assign({}, ...Object.values(variants).flat()))
  return s.chosen((value) => shapes.get(value.type) ?? anyType)
}

const URI = {
  pattern: /^(?!.*%(?![\da-f]{2}))[a-z][a-z\d+.-]*:[\w\-.~:/?#[\]@!$&'()*+,;=%]+$/i,
  name: 'an absolute URL, with spaces and other special characters percent-encoded',
}

const INPUT: Fields = {
  description: s.string,
  format: text({ choices: ['string', 'number', 'boolean', 'filepath'] }),
  value: s.string,
  default: s.string,
  placeholder: s.string,
  choices: s.arrayOf(s.string),
  isRequired: flag,
  isSecret: flag,
}
const variables = s.mapOf(s.object({}, INPUT))
const NAMED_INPUTS = s.arrayOf(s.object({ name: s.string }, { ...INPUT, variables }))

// A field that takes `anything` is one that the registry knows and its schema says nothing about.
const ARGUMENT: Fields = { ...INPUT, variables, isRepeated: flag }
const ARGUMENTS = s.arrayOf(
  byType({
    positional: [{}, { ...ARGUMENT, name: s.anything, valueHint: s.string }],
    named: [{ name: text({ nonEmpty: true, rule: RULES.argumentName }) }, { ...ARGUMENT, valueHint: s.anything }],
  }),
)

const HTTP_URL = { pattern: /^https?:\/\/\S+$/, name: 'an http:// or https:// URL without spaces' }
const url = text({ form: HTTP_URL, rule: RULES.transportUrl })
const HTTP: ObjectFields = [{ url }, { headers: NAMED_INPUTS }]
const REMOTE: ObjectFields = [{ url }, { headers: NAMED_INPUTS, variables }]

const PACKAGE = s.object(
  {
    registryType: text({ choices: ['npm', 'pypi', 'nuget', 'oci', 'mcpb', 'cargo'], rule: RULES.registryType }),
    identifier: text({ nonEmpty: true, rule: RULES.identifier }),
    transport: byType({ stdio: [{}, { url: s.anything }], 'streamable-http': HTTP, sse: HTTP }, RULES.transportType),
  },
  {
    registryBaseUrl: text({ form: URI }),
    version: text({ nonEmpty: true }),
    fileSha256: text({ form: { pattern: /^[a-f\d]{64}$/, name: '64 lower-case hex digits' }, rule: RULES.sha }),
    runtimeHint: s.string,
    runtimeArguments: ARGUMENTS,
    packageArguments: ARGUMENTS,
    environmentVariables: NAMED_INPUTS,
  },
)

const ICON = s.object(
  { src: text({ maxLength: 255, form: URI }) },
  {
    mimeType: text({ choices: ['image/png', 'image/jpeg', 'image/jpg', 'image/svg+xml', 'image/webp'] }),
    sizes: s.arrayOf(text({ form: { pattern: /^(\d+x\d+|any)$/, name: 'a size such as "48x48", or "any"' } })),
    theme: text({ choices: ['light', 'dark'] }),
  },
)

const source = text({ choices: ['github', 'gitlab'], rule: RULES.repository })

/** The registry's current schema. Older ones differ in the ways that `wording.ts` and `packages.ts` allow for. */
export const MANIFEST = s.object(
  {
    $schema: text({ form: URI, rule: RULES.schemaUrl }),
    name: text({ maxLength: 200, rule: RULES.name }),
    description: text({ nonEmpty: true, maxLength: 100, rule: RULES.descriptionLength }),
    version: text({ maxLength: 255 }),
  },
  {
    title: text({ nonEmpty: true, maxLength: 100, rule: RULES.title }),
    websiteUrl: text({ form: URI }),
    repository: s.object(
      { url: text({ form: URI, rule: RULES.repository }), source },
      { id: s.string, subfolder: s.string },
    ),
    icons: s.arrayOf(ICON),
    packages: s.arrayOf(PACKAGE),
    remotes: s.arrayOf(byType({ 'streamable-http': REMOTE, sse: REMOTE }, RULES.transportType)),
    _meta: s.anyObject,
  },
)
