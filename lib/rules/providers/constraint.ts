import type { Path } from '../../base/json/path.ts'
import { type JsonObject, stringsOf } from '../../base/json/value.ts'
import { plural, thousands } from '../../base/text.ts'
import type { Hit, Rule } from '../../model/rule.ts'
import { nodesWith, pathOf, propertiesOf, type SchemaNode, type SchemaTree } from '../schema/walk.ts'
import type { ToolSubject } from '../tools/subject.ts'
import type { ConstraintKind, ConstraintParameters } from './parameters.ts'

/** A hit's message states the fact alone. Who breaks, and how badly, comes from the profile. */
export type ToolJudge<Parameters> = (subject: ToolSubject, parameters: Parameters, serverName?: string) => Iterable<Hit>

/** How one kind of constraint is checked: tool by tool, or as a sum over the list. */
export type ConstraintCheck<Parameters> = { rule: Rule } & (
  | { judge: ToolJudge<Parameters> }
  | { measure(subject: ToolSubject): number; noun: string }
)

export type ConstraintChecks = { [Kind in ConstraintKind]: ConstraintCheck<ConstraintParameters[Kind]> }

export function ofTool<Parameters>(rule: Rule, judge: ToolJudge<Parameters>): ConstraintCheck<Parameters> {
  return { rule, judge }
}

/** A check of the input schema alone, which is the only one that providers see. */
export function ofSchema<Parameters>(
  rule: Rule,
  check: (tree: SchemaTree, parameters: Parameters) => Iterable<Hit>,
): ConstraintCheck<Parameters> {
  return ofTool(rule, ({ inputSchema }, parameters) => (inputSchema ? check(inputSchema, parameters) : []))
}

/** A check of one keyword wherever it stands. `faultOf` gives the message, or nothing if all is well. */
export function ofKeyword<Parameters>(
  rule: Rule,
  keyword: string,
  faultOf: (node: SchemaNode, parameters: Parameters) => string | false | undefined,
): ConstraintCheck<Parameters> {
  return ofSchema(rule, function* (tree, parameters) {
    for (const node of nodesWith(tree, keyword)) {
      const message = faultOf(node, parameters)
      if (message) yield hitAt(node, [keyword], message)
    }
  })
}

export function hitAt(node: SchemaNode, inside: Path, message: string, fix?: string): Hit {
  return { path: ['inputSchema', ...pathOf(node, ...inside)], message, fix }
}

export function optionalNames(schema: JsonObject): string[] {
  const required = new Set(stringsOf(schema.required))
  return Object.keys(propertiesOf(schema)).filter((key) => !required.has(key))
}

/** "70 characters, over the limit of 64". */
export function overLimit(count: number, max: number, noun: string, many?: string): string {
  return `${plural(count, noun, many)}, over the limit of ${thousands(max)}`
}
