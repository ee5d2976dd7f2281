import { isObject, type JsonObject } from '../../base/json/value.ts'
import { listSome, plural, quote } from '../../base/text.ts'
import { defineRules } from '../../model/rule.ts'
import { nodesWith, pathOf, propertiesOf } from '../schema/walk.ts'
import { TOOLS_SPEC, type ToolSubject } from './subject.ts'

const MAX_DESCRIPTION_LENGTH = 2048
/** The longest description that is searched for a list of values. In longer prose, a list of words says little. */
const MAX_LISTING_LENGTH = 300

const WORD = `['"\`]?[\\w-]{1,30}['"\`]?`
const QUOTED = `['"\`][\\w-]{1,30}['"\`]`
const OR = '(?:,? or |, | ?\\| ?)'
const LISTINGS = [
  new RegExp(
    `\\b(?:one of|either|(?:allowed|valid|possible) (?:values|options)(?: are)?):? ${WORD}(?:${OR}${WORD})+(?:[.)]|$)`,
    'i',
  ),
  new RegExp(`${QUOTED},? or ${QUOTED}(?:[.)]|$)`),
  /(?:^|: )[a-z]{2,20}(?:, [a-z]{2,20})*,? or [a-z]{2,20}\.?$/,
]
const OPEN_ENDED = /\b(?:e\.?g|etc|example|such as|like|if|any|other|comma|id|name|username|path|url|email)\b/i

function isDescribed(schema: unknown): boolean {
  if (!isObject(schema) || '$ref' in schema) return true
  return typeof schema.description === 'string' && schema.description.trim() !== ''
}

function listsItsValues(schema: JsonObject): boolean {
  const { type, description } = schema
  if (type !== 'string' || typeof description !== 'string' || description.length > MAX_LISTING_LENGTH) return false
  if (schema.enum || schema.const || schema.pattern || schema.format || schema.oneOf || schema.anyOf) return false
  return LISTINGS.some((listing) => listing.test(description)) && !OPEN_ENDED.test(description)
}

export const DESCRIPTION_RULES = defineRules(
  { family: 'tool', severity: 'info' },
  {
    descriptionPresent: {
      code: 'tool/description-present',
      severity: 'warning',
      title: 'A tool has no description',
      source: TOOLS_SPEC,
      fix: 'Say what the tool does, when to use it and what it returns.',
      *check({ tool: { description } }: ToolSubject) {
        if (description !== undefined && (typeof description !== 'string' || description.trim())) return
        const message = `The description is ${description === undefined ? 'missing' : 'empty'}, so a model must guess from the name when to use the tool.`
        yield { path: ['description'], message }
      },
    },
    descriptionLength: {
      code: 'tool/description-length',
      title: 'A description is long enough to be cut',
      source: 'https://code.claude.com/docs/en/mcp',
      fix: 'Put what matters first, and move detail to the descriptions of the parameters.',
      *check({ tool: { description } }: ToolSubject) {
        if (typeof description !== 'string' || description.length <= MAX_DESCRIPTION_LENGTH) return
        const message = `The description has ${plural(description.length, 'character')}. Claude Code cuts off what passes 2,048.`
        yield { path: ['description'], message }
      },
    },
    propertyDescriptions: {
      code: 'tool/property-descriptions',
      title: 'A parameter has no description',
      source: 'https://platform.claude.com/docs/en/agents-and-tools/tool-use/define-tools',
      fix: 'Describe each parameter: what it means, its unit or form, and an example.',
      *check({ inputSchema }: ToolSubject) {
        const properties = inputSchema ? propertiesOf(inputSchema.root.schema) : {}
        const bare = Object.keys(properties).filter((key) => !isDescribed(properties[key]))
        if (bare[0] === undefined) return
        const message = `There is no description for ${listSome(bare.map((key) => quote(key)))}, so a model must guess what to send.`
        yield { path: ['inputSchema', 'properties', bare[0]], message }
      },
    },
    enumForClosedSet: {
      code: 'tool/enum-for-closed-set',
      title: 'A description lists the allowed values, but the schema does not',
      source: 'https://json-schema.org/understanding-json-schema/reference/enum',
      fix: 'If those are the only values, list them in "enum".',
      *check({ inputSchema }: ToolSubject) {
        for (const node of nodesWith(inputSchema, 'description')) {
          if (node.keyword !== 'properties' || !listsItsValues(node.schema)) continue
          const message = `The description of ${quote(node.key)} seems to list its values, but the schema takes any string.`
          yield { path: ['inputSchema', ...pathOf(node)], message }
        }
      },
    },
  },
)
