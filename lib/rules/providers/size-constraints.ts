import { listOf } from '../../base/json/value.ts'
import { DEFINITION_KEYWORDS, IN_PLACE_KEYWORDS } from '../schema/keywords.ts'
import { propertiesOf, type SchemaNode } from '../schema/walk.ts'
import { type ConstraintCheck, type ConstraintChecks, hitAt, ofKeyword, ofSchema, overLimit } from './constraint.ts'
import { RULES } from './rules.ts'

const ARRAY_KEYWORDS = ['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains']

function lengthOfStrings(values: unknown[]): number {
  return values.reduce<number>((sum, value) => sum + (typeof value === 'string' ? value.length : 0), 0)
}

/** The node's own name as a property or a definition, and its enum and const values. */
function charactersOf({ schema, key }: SchemaNode): number {
  return lengthOfStrings([key, schema.const]) + lengthOfStrings(listOf(schema.enum))
}

function total(measure: (node: SchemaNode) => number, noun: string, many: string): ConstraintCheck<{ max: number }> {
  return ofSchema(RULES.size, function* ({ root, nodes }, { max }) {
    const count = nodes.reduce((sum, node) => sum + measure(node), 0)
    if (count > max) yield hitAt(root, [], `The schema has ${overLimit(count, max, noun, many)}.`)
  })
}

export const SIZE_CONSTRAINTS = {
  depth: ofSchema(RULES.maxDepth, function* ({ root, nodes }, { max, countArrays }) {
    const levels = new Map<SchemaNode | undefined, number>()
    let deepest = { node: root, level: 0 }
    for (const node of nodes) {
      const { parent, keyword } = node
      if (!parent || DEFINITION_KEYWORDS.has(keyword)) continue
      const staysLevel = IN_PLACE_KEYWORDS.has(keyword) || (!countArrays && ARRAY_KEYWORDS.includes(keyword))
      const level = (levels.get(parent) ?? 0) + (staysLevel ? 0 : 1)
      levels.set(node, level)
      if (level > deepest.level) deepest = { node, level }
    }
    if (deepest.level > max)
      yield hitAt(deepest.node, [], `The schema nests ${overLimit(deepest.level, max, 'level')}.`)
  }),
  'property-count': total(({ schema }) => Object.keys(propertiesOf(schema)).length, 'property', 'properties'),
  'enum-count': total(({ schema }) => listOf(schema.enum).length, 'enum value', 'enum values'),
  'schema-characters': total(charactersOf, 'character of names and values', 'characters of names and values'),
  'enum-characters': ofKeyword(RULES.size, 'enum', ({ schema }, { max, overValues }) => {
    const values = listOf(schema.enum)
    const length = values.length > overValues ? lengthOfStrings(values) : 0
    return length > max && `This enum of more than ${overValues} values has ${overLimit(length, max, 'character')}.`
  }),
} satisfies Partial<ConstraintChecks>
