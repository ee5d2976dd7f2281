import { utf8 } from '../../base/bytes.ts'
import { plural, quote, visible } from '../../base/text.ts'
import { nodesWith } from '../schema/walk.ts'
import type { ToolSubject } from '../tools/subject.ts'
import { type ConstraintChecks, ofTool, optionalNames, overLimit } from './constraint.ts'
import { matchesName } from './name-pattern.ts'
import { RULES } from './rules.ts'

function charactersIn(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0)
}

function countOptional({ inputSchema }: ToolSubject): number {
  return nodesWith(inputSchema, 'properties').reduce((count, { schema }) => count + optionalNames(schema).length, 0)
}

function countUnions({ inputSchema }: ToolSubject): number {
  const parameters = inputSchema?.nodes.filter(({ keyword }) => keyword === 'properties') ?? []
  return parameters.filter(({ schema: { anyOf, type } }) => anyOf || (Array.isArray(type) && type.length > 1)).length
}

function countBytes({ tool }: ToolSubject): number {
  try {
    return utf8(JSON.stringify(tool)).length
  } catch {
    // Too deep to serialise, which the tool rules report.
    return 0
  }
}

/** Constraints on names, descriptions and the list as a whole. */
export const TOOL_CONSTRAINTS = {
  'name-pattern': ofTool(RULES.namePattern, function* ({ name }, pattern) {
    if (!name || matchesName(pattern, name)) return
    yield { path: ['name'], message: `The name ${quote(name)} does not match ${visible(pattern.pattern)}.` }
  }),
  'name-length': ofTool(RULES.nameLength, function* ({ name = '' }, { max }) {
    if (name.length <= max) return
    const message = `The name has ${overLimit(name.length, max, 'character')}.`
    yield { path: ['name'], message, fix: `Shorten the name to ${max} characters or fewer.` }
  }),
  'prefixed-name-length': ofTool(RULES.nameLength, function* ({ name }, parameters, serverName) {
    const { max, overhead, assumedPrefix, maxPrefix = Infinity } = parameters
    const prefix = serverName ? Math.min(serverName.length + overhead, maxPrefix) : assumedPrefix
    if (!name || name.length + prefix <= max) return
    const whose = serverName ? `for the server ${quote(serverName)}` : 'for the server'
    const total = overLimit(name.length + prefix, max, 'character')
    const message = `With a prefix of ${plural(prefix, 'character')} ${whose}, the name has ${total}.`
    yield { path: ['name'], message, fix: "Shorten the tool's name, or the server's." }
  }),
  'description-length': ofTool(RULES.descriptionLength, function* ({ tool: { description } }, { max }) {
    const length = typeof description === 'string' && description.length > max ? charactersIn(description) : 0
    if (length <= max) return
    yield { path: ['description'], message: `The description has ${overLimit(length, max, 'character')}.` }
  }),
  'description-not-empty': ofTool(RULES.descriptionEmpty, function* ({ tool }) {
    if (tool.description === '') yield { path: ['description'], message: 'The description is an empty string.' }
  }),
  'tool-count': { rule: RULES.toolCount, measure: () => 1, noun: 'tool' },
  'total-bytes': { rule: RULES.totalSize, measure: countBytes, noun: 'byte' },
  'optional-parameters': { rule: RULES.parameterCount, measure: countOptional, noun: 'optional parameter' },
  'union-parameters': { rule: RULES.parameterCount, measure: countUnions, noun: 'union-typed parameter' },
} satisfies Partial<ConstraintChecks>
