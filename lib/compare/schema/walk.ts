import { toLocation } from '../../base/json/path.ts'
import { compareSchemas } from './compare-schemas.ts'
import { compareVariants } from './compare-variants.ts'
import type { Delta, Edit, Effect, Pair, SchemaStep, Walk } from './pair.ts'
import { ComparisonBudget, SchemaReader, TooComplex } from './reader.ts'
import { sameSchema, schemaText } from './spelling.ts'
import type { Variant } from './variant.ts'

/** An edit, and the schema that it is in. */
export interface LocatedEdit extends Edit {
  /** The whole path, such as `inputSchema.properties.city.enum`. */
  path: string
  /** The field in a value, such as `.filters.tags[]`. */
  field: string
}

interface QueuedPair {
  pair: Pair
  path: string
  field: string
}

const FIRST_STEPS = 2000
const STEPS_PER_CHARACTER = 2
/** Attempts to match one branch with another nest as unions do, and each takes stack. */
const MAX_MATCH_DEPTH = 16
const NO_DELTA: Delta = { edits: [], links: [] }

class SchemaWalk implements Walk {
  readonly before: SchemaReader
  readonly after: SchemaReader
  readonly budget: ComparisonBudget
  private readonly pairs = new Map<string, Pair>()
  private readonly steady = new Map<unknown, boolean>()
  private trialDepth = 0

  constructor(before: unknown, after: unknown) {
    this.budget = new ComparisonBudget(FIRST_STEPS, () => STEPS_PER_CHARACTER * JSON.stringify([before, after]).length)
    this.before = new SchemaReader(before, this.budget)
    this.after = new SchemaReader(after, this.budget)
  }

  linkSchemas(delta: Delta, step: SchemaStep, before: readonly unknown[], after: readonly unknown[]): void {
    if (sameSchema(before, after, (key, ref) => key === '$ref' && this.isUnchangedRef(ref))) return
    delta.links.push({ step, pair: this.pairOf('', before, after, () => compareSchemas(this, before, after)) })
  }

  pairOfVariants(before: Variant, after: Variant): Pair {
    return this.pairOf(before.family, before.parts, after.parts, () => compareVariants(this, before, after))
  }

  isFreeOf(start: Pair, effects: readonly Effect[]): boolean {
    if (this.trialDepth >= MAX_MATCH_DEPTH) throw new TooComplex()
    this.trialDepth++
    try {
      const reached = new Set([start])
      for (const pair of reached) {
        const { edits, links } = pair()
        this.budget.spend(edits.length + links.length + 1)
        if (edits.some(({ effect }) => effects.includes(effect))) return false
        for (const link of links) reached.add(link.pair)
      }
      return true
    } finally {
      this.trialDepth--
    }
  }

  /** Whether a reference leads to a definition that is unchanged and refers to nothing else, as a shared enum does. */
  private isUnchangedRef($ref: unknown): boolean {
    const known = this.steady.get($ref)
    if (known !== undefined) return known
    const [before, after] = [this.before.targetOf({ $ref }), this.after.targetOf({ $ref })]
    const isSame = before !== undefined && sameSchema(before, after, () => false)
    this.steady.set($ref, isSame)
    return isSame
  }

  /** Each two schemas are compared once, however many `$ref`s lead to them. */
  private pairOf(family: string, before: readonly unknown[], after: readonly unknown[], compare: () => Delta): Pair {
    const key = `${family} ${this.before.keyOf(before)} ${this.after.keyOf(after)}`
    const known = this.pairs.get(key)
    if (known) return known
    let delta: Delta | undefined
    const pair: Pair = () => {
      if (delta) return delta
      // A cycle that comes back to this pair adds nothing to what is found here.
      delta = NO_DELTA
      let found: Delta | undefined
      try {
        found = compare()
        return found
      } finally {
        delta = found
      }
    }
    this.pairs.set(key, pair)
    return pair
  }
}

/**
 * The edits between two schemas. One in a shared definition is given once, by the shortest way to it.
 *
 * @param root The name that paths begin with.
 * @param given A schema that the value is known to keep to, whatever the two say.
 */
export function editsBetween(root: string, before: unknown, after: unknown, given: unknown = true): LocatedEdit[] {
  const walk = new SchemaWalk(before, after)
  const start: Pair = () => compareSchemas(walk, [given, before], [given, after])
  const queue: QueuedPair[] = [{ pair: start, path: root, field: '' }]
  const reached = new Set([start])
  const found: LocatedEdit[] = []
  try {
    for (const { pair, path, field } of queue) {
      const { edits, links } = pair()
      for (const edit of edits) {
        found.push({ ...edit, path: toLocation(edit.at, path), field })
        // A large value in a shared definition must not multiply in the result.
        walk.budget.spend((path.length + JSON.stringify([edit.before, edit.after]).length) >> 3)
      }
      for (const { step, pair: inner } of links) {
        if (!reached.has(inner))
          queue.push({ pair: inner, path: toLocation(step.path, path), field: field + step.field })
        reached.add(inner)
      }
    }
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error
    if (schemaText(before) === schemaText(after)) return []
    const detail = 'its references and combinators are too involved to follow to the end'
    found.push({ effect: 'unclassified', at: [], path: root, field: '', before, after, detail })
  }
  return found
}
