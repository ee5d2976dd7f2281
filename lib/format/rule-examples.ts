import compactJson from 'json-stringify-pretty-compact'
import { stringify as yaml } from 'yaml'
import { isObject } from '../base/json/value.ts'
import { thousands, visible } from '../base/text.ts'
import type { LintType } from '../engine/lint/types.ts'
import type { ExampleOptions, RuleExample, RuleExamples } from '../model/rule-example.ts'
import { CLIENT_CONFIG_EXAMPLES } from '../rules/client-config/examples.ts'
import { HIGRESS_EXAMPLES } from '../rules/higress/examples.ts'
import { PROVIDER_EXAMPLES } from '../rules/providers/examples.ts'
import { SERVER_JSON_EXAMPLES } from '../rules/server-json/examples.ts'
import { TOOL_EXAMPLES } from '../rules/tools/examples.ts'

// Only an instance and the generated docs import this file, so the examples stay out of the package.

const BY_TYPE: [LintType, RuleExamples][] = [
  ['tools', TOOL_EXAMPLES],
  ['tools', PROVIDER_EXAMPLES],
  ['server-json', SERVER_JSON_EXAMPLES],
  ['client-config', CLIENT_CONFIG_EXAMPLES],
  ['higress', HIGRESS_EXAMPLES],
]

export const RULE_EXAMPLES: ReadonlyMap<string, RuleExample & { type: LintType }> = new Map(
  BY_TYPE.flatMap(([type, examples]) => Object.entries(examples).map(([code, one]) => [code, { ...one, type }])),
)

const MAX_LINE_LENGTH = 72
const MAX_STRING_LENGTH = 140
const MAX_ITEMS = 12
const MAX_DEPTH = 8

/** The value with its long strings, long lists and deep parts cut, each cut marked by `…`. */
function shorten(value: unknown, depth = 0): unknown {
  if (typeof value === 'string' && value.length > MAX_STRING_LENGTH) {
    return `${value.slice(0, 16)}… (${thousands(value.length)} characters)`
  }
  if (!isObject(value) && !Array.isArray(value)) return value
  if (depth >= MAX_DEPTH) return '… (nested further)'
  const entries = Object.entries(value)
  const kept = entries.length > MAX_ITEMS ? entries.slice(0, 2) : entries
  const rest = kept === entries ? [] : [['…', `… (${thousands(entries.length)} in all)`]]
  const shown = [...kept.map(([key, inner]) => [key, shorten(inner, depth + 1)]), ...rest]
  return Array.isArray(value) ? shown.map(([, item]) => item) : Object.fromEntries(shown)
}

function write(file: unknown, type: LintType): string {
  if (type === 'higress') return yaml(file, { aliasDuplicateObjects: false, lineWidth: 0 }).trimEnd()
  return compactJson(file, { maxLength: MAX_LINE_LENGTH })
}

export interface ExampleFile {
  /** What is linted. */
  text: string
  /** What a reader sees: the same text, unless it is too long or has a character that does not show. */
  shown: string
}

function fileOf(file: string | object, type: LintType): ExampleFile {
  if (typeof file === 'string') return { text: file, shown: file.split('\n').map(visible).join('\n') }
  const [shown, whole] = [shorten(file), JSON.stringify(file)]
  return { text: JSON.stringify(shown) === whole ? write(file, type) : whole, shown: write(shown, type) }
}

export interface WrittenExample {
  /** The arguments of `lint`, besides `text`. */
  options: ExampleOptions & { type: LintType }
  bad: ExampleFile
  good: ExampleFile
  beside?: Record<string, string>
  /** What a reader must know besides, the options included, with code in backticks. It may be empty. */
  note: string
}

/** A rule's example as texts. Undefined for a rule that judges no file of tools and no config. */
export function exampleOf(code: string): WrittenExample | undefined {
  const example = RULE_EXAMPLES.get(code)
  if (!example) return undefined
  const { bad, good, beside, note, at: _at, severity: _severity, ...options } = example
  const { type, ...chosen } = options
  const pairs = Object.entries(chosen).map(([name, value]) => `\`${name}: ${compactJson(value, { maxLength: 200 })}\``)
  const sentences = [pairs.length > 0 && `With ${pairs.join(' and ')}.`, note].filter(Boolean)
  return { options, bad: fileOf(bad, type), good: fileOf(good, type), beside, note: sentences.join(' ') }
}
