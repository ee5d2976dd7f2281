import { resolveLocalRef } from '../../base/json/path.ts'
import { dig, isObject, type JsonObject } from '../../base/json/value.ts'
import { canonical } from '../values.ts'
import { isReference, isStructural, keywordOf } from './keywords.ts'
import { schemaText } from './spelling.ts'

/** Schema objects that all apply to one value. Their `$ref`s and combinators have been followed. */
export type Conjunction = readonly JsonObject[]

/** A schema as a union of conjunctions. With no alternatives, it admits nothing. */
export interface SchemaUnion {
  alternatives: Conjunction[]
  /** A `oneOf` was read as a union, which is true only if its branches do not overlap. */
  exclusive: boolean
  /** Two branches were one and the same. */
  repeated: boolean
}

/** A schema that cannot be taken apart within the limits. */
export class TooComplex extends Error {}

/** Keeps the work on two schemas in proportion to their size, whatever their `$ref`s and combinators multiply to. */
export class ComparisonBudget {
  private left: number
  private topUp: (() => number) | undefined

  /** `topUp` is asked once, and only when the first allowance is gone, since few schemas need it. */
  constructor(allowance: number, topUp: () => number) {
    this.left = allowance
    this.topUp = topUp
  }

  spend(steps: number): void {
    this.left -= steps
    if (this.left >= 0) return
    this.left += this.topUp?.() ?? 0
    this.topUp = undefined
    if (this.left < 0) throw new TooComplex()
  }
}

const MAX_REF_CHAIN_LENGTH = 256
const LARGEST_PRODUCT = 1024
const ANYTHING: SchemaUnion = { alternatives: [[]], exclusive: false, repeated: false }
const NOTHING: SchemaUnion = { alternatives: [], exclusive: false, repeated: false }

/** Reads the subschemas of one root schema, each of them once. */
export class SchemaReader {
  private readonly root: unknown
  readonly budget: ComparisonBudget
  private readonly ids = new Map<unknown, number>()
  private readonly readings = new Map<unknown, SchemaUnion>()
  private readonly beingRead = new Set<unknown>()

  constructor(root: unknown, budget: ComparisonBudget) {
    this.root = root
    this.budget = budget
  }

  /** A key that is equal for the same subschemas in any order. */
  keyOf(schemas: readonly unknown[]): string {
    for (const schema of schemas) if (!this.ids.has(schema)) this.ids.set(schema, this.ids.size)
    const ids = schemas.map((schema) => this.ids.get(schema))
    return ids.sort().join()
  }

  /** What all of these schemas admit together. */
  read(schemas: readonly unknown[]): SchemaUnion {
    const parts = schemas.map((schema) => this.readOne(schema))
    const choices = parts.filter(({ alternatives }) => alternatives.length !== 1)
    const inEvery = new Set<JsonObject>()
    for (const { alternatives } of parts) {
      if (alternatives.length === 1) for (const schema of alternatives[0] ?? []) inEvery.add(schema)
    }
    const always = [...inEvery]
    this.budget.spend(always.length + 1)
    return this.distinct(
      choices.reduce((so, { alternatives }) => this.product(so, alternatives), [always] as Conjunction[]),
      parts,
    )
  }

  /** The target of a schema's `$ref`, if it is a local pointer that leads somewhere. */
  targetOf(schema: JsonObject): unknown {
    return typeof schema.$ref === 'string' ? resolveLocalRef(this.root, schema.$ref) : undefined
  }

  /** A text that is equal only for values that are written alike, as is all that they refer to. */
  fingerprint(value: unknown): string {
    const reached = new Map<string, unknown>()
    const collect = (node: unknown): void => {
      if (typeof node !== 'object' || node === null) return
      if (isObject(node) && Object.keys(node).some(isReference))
        reached.set(canonical(node.$ref), this.targetOf(node) ?? this.definitions())
      for (const child of Object.values(node)) collect(child)
    }
    const textOf = (node: unknown): string => {
      collect(node)
      const text = schemaText(node)
      this.budget.spend(text.length >> 4)
      return text
    }
    const own = textOf(value)
    const targets: string[] = []
    // The map grows while it is walked, until no new reference is found.
    for (const [ref, target] of reached) targets.push(ref + textOf(target))
    return own + targets.sort().join()
  }

  /** The definitions, where the target of an anchor or an `$id` would be. */
  private definitions(): unknown {
    return dig(this.root, '$defs') ?? dig(this.root, 'definitions')
  }

  private readOne(schema: unknown): SchemaUnion {
    if (typeof schema === 'boolean') return schema ? ANYTHING : NOTHING
    const known = this.readings.get(schema)
    if (known) return known
    if (this.beingRead.has(schema) || this.beingRead.size > MAX_REF_CHAIN_LENGTH) throw new TooComplex()
    this.beingRead.add(schema)
    try {
      const reading = this.expand(isObject(schema) ? schema : { malformed: schema })
      this.readings.set(schema, reading)
      return reading
    } finally {
      this.beingRead.delete(schema)
    }
  }

  private expand(schema: JsonObject): SchemaUnion {
    const target = this.targetOf(schema)
    const saysSomething = Object.keys(schema).some((key) => !isStructural(key, schema[key], target !== undefined))
    let reading: SchemaUnion = saysSomething ? { ...ANYTHING, alternatives: [[schema]] } : ANYTHING
    const also = [...(target === undefined ? [] : [target]), ...(keywordOf(schema, 'allOf') ?? [])]
    if (also.length > 0) reading = this.both(reading, this.read(also))
    for (const keyword of ['anyOf', 'oneOf'] as const) {
      const branches = keywordOf(schema, keyword)?.map((branch) => this.readOne(branch))
      if (!branches) continue
      const union = this.distinct(
        branches.flatMap(({ alternatives }) => alternatives),
        branches,
      )
      reading = this.both(reading, { ...union, exclusive: union.exclusive || keyword === 'oneOf' })
    }
    return reading
  }

  private both(a: SchemaUnion, b: SchemaUnion): SchemaUnion {
    return a === ANYTHING ? b : this.distinct(this.product(a.alternatives, b.alternatives), [a, b])
  }

  private product(a: Conjunction[], b: Conjunction[]): Conjunction[] {
    if (a.length > 1 && b.length > 1 && a.length * b.length > LARGEST_PRODUCT) throw new TooComplex()
    return a.flatMap((left) =>
      b.map((right) => {
        this.budget.spend(left.length + right.length)
        return [...new Set([...left, ...right])]
      }),
    )
  }

  private distinct(all: Conjunction[], sources: readonly SchemaUnion[]): SchemaUnion {
    this.budget.spend(all.length)
    const alternatives = all.length < 2 ? all : [...new Map(all.map((parts) => [this.keyOf(parts), parts])).values()]
    return {
      alternatives,
      exclusive: sources.some(({ exclusive }) => exclusive),
      repeated: alternatives.length < all.length || sources.some(({ repeated }) => repeated),
    }
  }
}
