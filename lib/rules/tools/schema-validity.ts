import type { Path } from '../../base/json/path.ts'
import { objectOf } from '../../base/json/value.ts'
import { LIMITS } from '../../base/limits.ts'
import { quote } from '../../base/text.ts'
import { LATEST_LEGACY, MODERN, type Revision, specUrl } from '../../model/revisions.ts'
import { defineRules, type Hit } from '../../model/rule.ts'
import { type Dialect, declaredDialect } from '../schema/dialect.ts'
import { parsesAsRegExp } from '../schema/pattern.ts'
import { type Ref, refsOf } from '../schema/refs.ts'
import { describeFault, findCommonFaults, fixForFault, type SchemaFault } from '../schema/validity.ts'
import { nodesWith, pathOf, type SchemaNode, type SchemaTree } from '../schema/walk.ts'
import type { SchemaField, ToolSubject } from './subject.ts'

const FIX_KEYWORD = 'Give the keyword a value of the kind that the message names.'

/** A fault counts only if it is one in every dialect that the schema may be written in. */
function possibleDialects({ root }: SchemaTree, revision: Revision): [Dialect, ...Dialect[]] {
  const declared = declaredDialect(root.schema)
  if (declared === 'unknown') return ['2020-12', 'draft-07', 'draft-04']
  if (declared) return [declared]
  return revision < LATEST_LEGACY ? ['2020-12', 'draft-07'] : ['2020-12']
}

/** The rules on the root's type say the same more plainly. */
function isRootType({ node, at }: SchemaFault, field: SchemaField, revision: Revision): boolean {
  return !node.parent && at[0] === 'type' && (field === 'inputSchema' || revision < MODERN)
}

function* invalidKeywords(subject: ToolSubject, field: SchemaField): Iterable<Hit> {
  const tree = subject[field]
  if (!tree) return
  const dialects = possibleDialects(tree, subject.revision)
  for (const fault of findCommonFaults(tree, ...dialects)) {
    if (isRootType(fault, field, subject.revision)) continue
    const fact = describeFault(fault, dialects.length === 1 ? dialects[0] : undefined)
    const message = `${fact} Clients that check the schema refuse the tool, or every tool.`
    yield { path: [field, ...pathOf(fault.node, ...fault.at)], message, fix: fixForFault(fault) }
  }
}

function* refHits({ schemas }: ToolSubject, status: Ref['status'], consequence: string): Iterable<Hit> {
  for (const [field, tree] of schemas) {
    for (const ref of refsOf(tree)) {
      if (ref.status !== status) continue
      yield { path: [field, ...pathOf(ref.node, '$ref')], message: `The reference ${quote(ref.ref)} ${consequence}` }
    }
  }
}

/** Each regular expression in a schema, with its place. */
function* patternsIn(tree: SchemaTree): Iterable<[string, SchemaNode, Path]> {
  for (const node of nodesWith(tree, 'pattern')) {
    if (typeof node.schema.pattern === 'string') yield [node.schema.pattern, node, ['pattern']]
  }
  for (const node of nodesWith(tree, 'patternProperties')) {
    for (const key of Object.keys(objectOf(node.schema.patternProperties)))
      yield [key, node, ['patternProperties', key]]
  }
}

function* patternHits(field: SchemaField, tree: SchemaTree): Iterable<Hit> {
  for (const [pattern, node, inside] of patternsIn(tree)) {
    if (parsesAsRegExp(pattern, 'u')) continue
    const fact = parsesAsRegExp(pattern, '')
      ? 'is not valid with the u flag, with which validators such as Ajv compile it'
      : 'is not an ECMAScript regular expression, so validators cannot compile it'
    // Ajv compiles a definition only when a reference leads to it.
    const losesList = field === 'outputSchema' && (!node.inDefinitions || tree.byKeyword.has('$ref'))
    const effect = losesList
      ? 'Version 1 of the TypeScript SDK compiles each output schema as it lists the tools, and then loses every tool.'
      : 'In clients that validate with it, every call of the tool fails.'
    const path = [field, ...pathOf(node, ...inside)]
    yield { path, message: `${quote(pattern)} ${fact}. ${effect}`, ...(losesList && { severity: 'error' }) }
  }
}

/** Whether a tool's schemas are sound as JSON Schema. */
export const SCHEMA_VALIDITY_RULES = defineRules(
  { family: 'tool', severity: 'warning', source: specUrl(LATEST_LEGACY, 'basic#json-schema-usage') },
  {
    inputSchemaValid: {
      code: 'tool/input-schema-valid',
      severity: 'error',
      title: 'An input schema is not valid in its dialect',
      fix: FIX_KEYWORD,
      check: (subject: ToolSubject) => invalidKeywords(subject, 'inputSchema'),
    },
    outputSchemaValid: {
      code: 'tool/output-schema-valid',
      severity: 'error',
      title: 'An output schema is not valid in its dialect',
      fix: FIX_KEYWORD,
      check: (subject: ToolSubject) => invalidKeywords(subject, 'outputSchema'),
    },
    schemaDialect: {
      code: 'tool/schema-dialect',
      title: 'A schema declares a dialect that clients need not support',
      source: 'https://github.com/anthropics/claude-code/issues/86142',
      fix: 'Write the schema as JSON Schema 2020-12 and remove "$schema". Version 1 of the TypeScript SDK adds a draft-07 label by itself; version 2 does not.',
      *check({ schemas }: ToolSubject) {
        for (const [field, { root }] of schemas) {
          const declared = declaredDialect(root.schema)
          if (declared !== 'unknown' && (field === 'inputSchema' || !declared || declared === '2020-12')) continue
          const label = declared === 'unknown' ? `the unknown dialect ${quote(root.schema.$schema)}` : declared
          const message = `${field} declares ${label}. Clients need only support 2020-12, and some refuse to call the tool.`
          yield { path: [field, '$schema'], message }
        }
      },
    },
    schemaRefUnresolved: {
      code: 'tool/schema-ref-unresolved',
      severity: 'error',
      title: 'A reference names nothing',
      source: 'https://json-schema.org/draft/2020-12/json-schema-core#section-8.2.3.1',
      fix: 'Put the definition under "$defs" at the root of this same schema, or write it in place of the reference.',
      check: (subject: ToolSubject) =>
        refHits(subject, 'dangling', 'names no schema in this document, so no client can resolve it.'),
    },
    schemaRefExternal: {
      code: 'tool/schema-ref-external',
      title: 'A reference names another document',
      source: specUrl(MODERN, 'basic#ref-resolution'),
      fix: 'Copy the definition under "$defs" and refer to it there.',
      check: (subject: ToolSubject) =>
        refHits(subject, 'external', 'names another document. Clients do not fetch it, and may refuse the tool.'),
    },
    schemaPatternSyntax: {
      code: 'tool/schema-pattern-syntax',
      title: 'A pattern is not an ECMAScript regular expression that compiles with the u flag',
      source: 'https://json-schema.org/draft/2020-12/json-schema-validation#section-6.3.3',
      fix: 'Rewrite it in ECMAScript syntax: no (?P<name>) or (?i), balanced brackets, and no needless backslashes.',
      *check({ schemas }: ToolSubject) {
        for (const [field, tree] of schemas) yield* patternHits(field, tree)
      },
    },
    schemaEnumValues: {
      code: 'tool/schema-enum-values',
      title: 'An enum is empty or repeats a value',
      source: 'https://json-schema.org/draft/2020-12/json-schema-validation#section-6.1.2',
      fix: 'List each allowed value once. Leave "enum" out when the values are not known.',
      *check({ schemas }: ToolSubject) {
        for (const [field, tree] of schemas) {
          for (const node of nodesWith(tree, 'enum')) {
            const values = node.schema.enum
            if (!Array.isArray(values) || (values.length > 0 && new Set(values).size === values.length)) continue
            const fact = values.length === 0 ? 'is empty, so no value is allowed' : 'repeats a value'
            const message = `"enum" ${fact}. Hosts that check schemas with Ajv may refuse the tool.`
            yield { path: [field, ...pathOf(node, 'enum')], message }
          }
        }
      },
    },
    schemaTooDeep: {
      code: 'tool/schema-too-deep',
      title: 'A schema is nested too deeply to check',
      source: specUrl(MODERN, 'basic#composition-keyword-resource-use'),
      fix: 'Flatten the schema.',
      *check({ schemas }: ToolSubject) {
        for (const [field, { tooDeep }] of schemas) {
          if (!tooDeep) continue
          const message = `${field} is nested deeper than the limit of ${LIMITS.nesting} levels. What lies below was not checked.`
          yield { path: [field], message }
        }
      },
    },
  },
)
