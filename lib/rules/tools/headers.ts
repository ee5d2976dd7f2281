import { isSecretParameter } from '../../base/secret-names.ts'
import { quote } from '../../base/text.ts'
import { MODERN, specUrl } from '../../model/revisions.ts'
import { defineRules, type Hit } from '../../model/rule.ts'
import { wordsOf } from '../../model/tool-verbs.ts'
import { brief } from '../schema/validity.ts'
import { nodesWith, pathOf, type SchemaNode } from '../schema/walk.ts'
import type { ToolSubject } from './subject.ts'

const KEYWORD = 'x-mcp-header'
const DROPPED = 'HTTP clients must leave the tool out.'

const HEADER_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/
const HEADER_TYPES: readonly unknown[] = ['string', 'integer', 'boolean']

function hitAt(node: SchemaNode, message: string): Hit {
  return { path: ['inputSchema', ...pathOf(node, KEYWORD)], message }
}

function isPlainProperty({ keyword, parent }: SchemaNode): boolean {
  return keyword === 'properties' && parent !== undefined && (!parent.parent || isPlainProperty(parent))
}

function annotationFault(node: SchemaNode, taken: Set<string>): Hit | undefined {
  const { [KEYWORD]: header, type } = node.schema
  if (!isPlainProperty(node)) {
    return hitAt(node, `${KEYWORD} may only stand on a property that is reached through "properties" alone. ${DROPPED}`)
  }
  if (typeof header !== 'string' || !HEADER_TOKEN.test(header)) {
    return hitAt(node, `${KEYWORD} is ${brief(header)}, which is no HTTP header name. ${DROPPED}`)
  }
  if (taken.has(header.toLowerCase())) {
    return hitAt(node, `Another parameter already uses the header ${quote(header)}, in some letter case. ${DROPPED}`)
  }
  taken.add(header.toLowerCase())
  if (HEADER_TYPES.includes(type)) return undefined
  const fact = `The type of ${quote(node.key)} is ${brief(type)}, but a header needs "string", "integer" or "boolean".`
  // The specification speaks of null values, yet the official client takes no list of types.
  const mayBeLegal = Array.isArray(type) && type.every((name) => name === 'null' || HEADER_TYPES.includes(name))
  if (!mayBeLegal) return hitAt(node, `${fact} ${DROPPED}`)
  return { ...hitAt(node, `${fact} The official TypeScript client leaves the tool out.`), severity: 'warning' }
}

export const HEADER_RULES = defineRules(
  { family: 'tool', source: specUrl(MODERN, `server/tools#${KEYWORD}`) },
  {
    headerAnnotation: {
      code: 'tool/header-annotation',
      severity: 'error',
      title: `An ${KEYWORD} annotation breaks its constraints`,
      fix: 'Put it on a string, integer or boolean property outside lists, combinators and references, with a unique name such as "Region".',
      revisions: [MODERN],
      *check({ inputSchema }: ToolSubject) {
        const taken = new Set<string>()
        for (const node of nodesWith(inputSchema, KEYWORD)) {
          const hit = annotationFault(node, taken)
          if (hit) yield hit
        }
      },
    },
    headerSensitive: {
      code: 'tool/header-sensitive',
      severity: 'warning',
      title: 'A secret parameter is copied into a header',
      fix: `Remove ${KEYWORD} from this parameter.`,
      revisions: [MODERN],
      *check({ inputSchema }: ToolSubject) {
        for (const node of nodesWith(inputSchema, KEYWORD)) {
          if (node.schema.format !== 'password' && !isSecretParameter(wordsOf(String(node.key)))) continue
          const message = `${quote(node.key)} looks like a secret, and proxies can read and log the header that it goes in.`
          yield hitAt(node, message)
        }
      },
    },
  },
)
