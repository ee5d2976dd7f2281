import { listOf } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import type { Hit } from '../../model/rule.ts'
import { declaredDialect } from '../schema/dialect.ts'
import { LARGE_RANGE, type PatternFeature, patternFeatures } from '../schema/pattern.ts'
import { brief, describeFault, findFaults, fixForFault } from '../schema/validity.ts'
import { nodesWith, type SchemaTree } from '../schema/walk.ts'
import { type ConstraintChecks, hitAt, ofKeyword, ofSchema } from './constraint.ts'
import { RULES } from './rules.ts'

const FEATURE_NAMES: Record<PatternFeature, string> = {
  lookaround: 'lookahead or lookbehind',
  backreference: 'a backreference',
  'word-boundary': 'a word boundary',
  'unicode-property': 'a Unicode property escape',
  'large-range': `a repetition count over ${LARGE_RANGE}`,
}

const KEYWORD_FIXES = new Map([
  ['$schema', 'Remove "$schema".'],
  ['additionalProperties', 'Remove "additionalProperties", and check for unknown arguments in the server.'],
  ['const', 'Write it as an "enum" of one value, with a "type".'],
  ['oneOf', 'Use "anyOf", if the target takes it, or one plain schema.'],
  ['allOf', 'Merge the branches into one schema.'],
  ['definitions', 'Move the definitions to "$defs", or write them in place.'],
  ['examples', 'Move the examples to the description.'],
  ['exclusiveMinimum', 'Use "minimum" if the target takes it, and enforce the exact bound in the server.'],
  ['exclusiveMaximum', 'Use "maximum" if the target takes it, and enforce the exact bound in the server.'],
])

/** `then` and `else` mean nothing without the `if` beside them, so the three are one mistake. */
function followsIf(keyword: string, keywords: readonly string[]): boolean {
  return (keyword === 'then' || keyword === 'else') && keywords.includes('if')
}

function* uses(tree: SchemaTree, keywords: readonly string[]): Iterable<Hit> {
  for (const keyword of keywords) {
    const coveredByIf = followsIf(keyword, keywords)
    for (const node of nodesWith(tree, keyword)) {
      if (coveredByIf && 'if' in node.schema) continue
      yield hitAt(node, [keyword], `The schema uses ${quote(keyword)}.`, KEYWORD_FIXES.get(keyword))
    }
  }
}

/** Constraints on which keywords a schema uses, and with which values. */
export const KEYWORD_CONSTRAINTS = {
  dialect: ofSchema(RULES.dialect, function* (tree, { dialect, unlessDeclared }) {
    const declared = declaredDialect(tree.root.schema)
    // The tool rules have judged a schema in the dialect that it declares.
    if (declared === dialect || (declared && unlessDeclared)) return
    for (const fault of findFaults(tree, dialect)) {
      yield hitAt(fault.node, fault.at, describeFault(fault, dialect), fixForFault(fault))
    }
  }),
  'refused-keywords': ofSchema(RULES.unsupportedKeyword, (tree, { keywords }) => uses(tree, keywords)),
  'allowed-keywords': ofSchema(RULES.unsupportedKeyword, (tree, { keywords }) => {
    const others = [...tree.byKeyword.keys()].filter((keyword) => !keywords.includes(keyword))
    return uses(tree, others)
  }),
  'unenforced-keywords': ofSchema(RULES.unenforcedKeyword, function* (tree, { keywords }) {
    const used = keywords.filter((keyword) => tree.byKeyword.has(keyword))
    const first = used[0] && nodesWith(tree, used[0])[0]
    if (first) yield hitAt(first, used.slice(0, 1), `The schema uses ${listSome(used.map((name) => quote(name)))}.`)
  }),
  'root-keywords': ofSchema(RULES.rootKeyword, function* ({ root }, { keywords }) {
    for (const keyword of keywords) {
      if (!Object.hasOwn(root.schema, keyword) || (followsIf(keyword, keywords) && 'if' in root.schema)) continue
      yield hitAt(root, [keyword], `The schema has ${quote(keyword)} at its root.`)
    }
  }),
  formats: ofSchema(RULES.unsupportedKeyword, function* (tree, { formats }) {
    for (const node of nodesWith(tree, 'format')) {
      const { format } = node.schema
      if (typeof format !== 'string' || formats.includes(format)) continue
      const fix = `Remove "format", or use one of: ${formats.map((name) => quote(name)).join(', ')}.`
      yield hitAt(node, ['format'], `The schema uses the format ${quote(format)}.`, fix)
    }
  }),
  'min-items': ofKeyword(RULES.unsupportedKeyword, 'minItems', ({ schema: { minItems } }, { max }) => {
    return typeof minItems === 'number' && minItems > max && `"minItems" is ${minItems}, over the limit of ${max}.`
  }),
  'pattern-features': ofKeyword(RULES.pattern, 'pattern', ({ schema: { pattern } }, { features }) => {
    const used = typeof pattern === 'string' ? patternFeatures(pattern) : undefined
    const names = features.filter((feature) => used?.has(feature)).map((feature) => FEATURE_NAMES[feature])
    return names.length > 0 && `The pattern ${quote(pattern)} uses ${names.join(' and ')}.`
  }),
  'enum-values': ofSchema(RULES.enumValues, function* (tree, { types }) {
    const isRefused = (value: unknown): boolean =>
      !(types as readonly string[]).includes(value === null ? 'null' : typeof value)
    const allowed = `only values of type ${types.join(' or ')} are allowed`
    for (const node of nodesWith(tree, 'enum')) {
      const refused = listOf(node.schema.enum).find(isRefused)
      if (refused !== undefined) yield hitAt(node, ['enum'], `"enum" holds ${brief(refused)}, where ${allowed}.`)
    }
    for (const node of nodesWith(tree, 'const')) {
      const value = node.schema.const
      if (isRefused(value)) yield hitAt(node, ['const'], `"const" is ${brief(value)}, where ${allowed}.`)
    }
  }),
  'no-empty-enum-value': ofSchema(RULES.enumValues, function* (tree) {
    const fix = 'Remove the empty string, and make the parameter optional, or give that choice a name such as "none".'
    for (const node of nodesWith(tree, 'enum')) {
      if (listOf(node.schema.enum).includes('')) yield hitAt(node, ['enum'], '"enum" holds an empty string.', fix)
    }
  }),
} satisfies Partial<ConstraintChecks>
