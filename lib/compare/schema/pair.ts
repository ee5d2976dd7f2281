import type { Path } from '../../base/json/path.ts'
import type { ComparisonBudget, SchemaReader } from './reader.ts'
import type { Variant } from './variant.ts'

/** What an edit does to the values that a schema admits. Whether that is harmful depends on the direction. */
export type Effect =
  'narrowed' | 'widened' | 'unclassified' | 'added' | 'added-required' | 'removed' | 'required' | 'optional' | 'note'

export interface Edit {
  effect: Effect
  /** The path from the schema that was compared. */
  at: Path
  before: unknown
  after: unknown
  /** A description to show in place of the two values. */
  detail?: string
}

/** The way from a schema to one inside it. */
export interface SchemaStep {
  path: Path
  /** The same step in a value, such as `.city` or `[]`. */
  field: string
}

/** The edits in a pair of schemas themselves, and the pairs inside them. */
export interface Delta {
  edits: Edit[]
  links: { step: SchemaStep; pair: Pair }[]
}

/** Two schemas that stand for the same value. Pairs form a graph, with cycles where `$ref`s have them. */
export type Pair = () => Delta

/** What the comparison of one pair needs from the walk over all of them. */
export interface Walk {
  before: SchemaReader
  after: SchemaReader
  budget: ComparisonBudget
  /** Links the pair of two lists of subschemas, unless they are plainly the same. */
  linkSchemas(delta: Delta, step: SchemaStep, before: readonly unknown[], after: readonly unknown[]): void
  pairOfVariants(before: Variant, after: Variant): Pair
  /** Whether a pair, and all inside it, is free of these effects. */
  isFreeOf(pair: Pair, effects: readonly Effect[]): boolean
}
