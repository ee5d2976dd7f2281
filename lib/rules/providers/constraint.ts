import type { Path } from '../../base/json/path.ts'
import { plural, thousands } from '../../base/text.ts'
import type { Hit, Rule } from '../../model/rule.ts'
import { pathOf, type SchemaNode, type SchemaTree } from '../schema/walk.ts'
import type { ToolSubject } from '../tools/subject.ts'
import type { ConstraintKind, ConstraintParameters } from './profile.ts'

/** A hit's message states the fact alone. Who breaks, and how badly, comes from the profile. */
export type ToolJudge = (subject: ToolSubject) => Iterable<Hit>

/** How one kind of constraint is checked: tool by tool, or as a sum over the list. */
export type ConstraintCheck<Parameters> = { rule: Rule } & (
  | { prepare(parameters: Parameters, serverName?: string): ToolJudge }
  | { measure(subject: ToolSubject): number; noun: string }
)

export type ConstraintChecks = { [Kind in ConstraintKind]: ConstraintCheck<ConstraintParameters[Kind]> }

/** A check of the input schema alone, which is the only one that providers see. */
export function ofSchema<Parameters>(
  rule: Rule,
  check: (tree: SchemaTree, parameters: Parameters) => Iterable<Hit>,
): ConstraintCheck<Parameters> {
  return {
    rule,
    prepare:
      (parameters) =>
      ({ inputSchema }) =>
        inputSchema ? check(inputSchema, parameters) : [],
  }
}

export function hitAt(node: SchemaNode, inside: Path, message: string, fix?: string): Hit {
  return { path: ['inputSchema', ...pathOf(node, ...inside)], message, fix }
}

/** "70 characters, over the limit of 64". */
export function overLimit(count: number, max: number, noun: string, many?: string): string {
  return `${plural(count, noun, many)}, over the limit of ${thousands(max)}`
}
