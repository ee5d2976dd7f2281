import { stringsOf } from '../../base/json/value.ts'
import { plural, quote, visible } from '../../base/text.ts'
import { nodesWith, propertiesOf } from '../schema/walk.ts'
import type { ToolSubject } from '../tools/subject.ts'
import { type ConstraintChecks, overLimit } from './constraint.ts'
import { nameTestOf } from './name-pattern.ts'
import { RULES } from './rules.ts'

function charactersIn(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0)
}

function countOptional({ inputSchema }: ToolSubject): number {
  let count = 0
  for (const { schema } of inputSchema ? nodesWith(inputSchema, 'properties') : []) {
    const required = new Set(stringsOf(schema.required))
    count += Object.keys(propertiesOf(schema)).filter((key) => !required.has(key)).length
  }
  return count
}

function countUnions({ inputSchema }: ToolSubject): number {
  const parameters = inputSchema?.nodes.filter(({ keyword }) => keyword === 'properties') ?? []
  return parameters.filter(({ schema: { anyOf, type } }) => anyOf || (Array.isArray(type) && type.length > 1)).length
}

function countBytes({ tool }: ToolSubject): number {
  try {
    return new TextEncoder().encode(JSON.stringify(tool)).length
  } catch {
    // Too deep to serialise, which the tool rules report.
    return 0
  }
}

/** Constraints on names, descriptions and the list as a whole. */
export const TOOL_CONSTRAINTS = {
  'name-pattern': {
    rule: RULES.namePattern,
    prepare({ pattern, linearTest }) {
      const fits = nameTestOf({ pattern, linearTest })
      return ({ name }) =>
        name && !fits(name)
          ? [{ path: ['name'], message: `The name ${quote(name)} does not match ${visible(pattern)}.` }]
          : []
    },
  },
  'name-length': {
    rule: RULES.nameLength,
    prepare: ({ max }) =>
      function* ({ name = '' }) {
        if (name.length <= max) return
        const message = `The name has ${overLimit(name.length, max, 'character')}.`
        yield { path: ['name'], message, fix: `Shorten the name to ${max} characters or fewer.` }
      },
  },
  'prefixed-name-length': {
    rule: RULES.nameLength,
    prepare({ max, overhead, assumedPrefix, maxPrefix = Infinity }, serverName) {
      const prefix = serverName ? Math.min(serverName.length + overhead, maxPrefix) : assumedPrefix
      const whose = serverName ? `for the server ${quote(serverName)}` : 'for the server'
      return function* ({ name }) {
        if (!name || name.length + prefix <= max) return
        const total = overLimit(name.length + prefix, max, 'character')
        const message = `With a prefix of ${plural(prefix, 'character')} ${whose}, the name has ${total}.`
        yield { path: ['name'], message, fix: "Shorten the tool's name, or the server's." }
      }
    },
  },
  'description-length': {
    rule: RULES.descriptionLength,
    prepare: ({ max }) =>
      function* ({ tool: { description } }) {
        const length = typeof description === 'string' && description.length > max ? charactersIn(description) : 0
        if (length > max)
          yield { path: ['description'], message: `The description has ${overLimit(length, max, 'character')}.` }
      },
  },
  'description-not-empty': {
    rule: RULES.descriptionEmpty,
    prepare:
      () =>
      ({ tool }) =>
        tool.description === '' ? [{ path: ['description'], message: 'The description is an empty string.' }] : [],
  },
  'tool-count': { rule: RULES.toolCount, measure: () => 1, noun: 'tool' },
  'total-bytes': { rule: RULES.totalSize, measure: countBytes, noun: 'byte' },
  'optional-parameters': { rule: RULES.parameterCount, measure: countOptional, noun: 'optional parameter' },
  'union-parameters': { rule: RULES.parameterCount, measure: countUnions, noun: 'union-typed parameter' },
} satisfies Partial<ConstraintChecks>
