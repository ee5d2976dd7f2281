import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { compareSchemas } from './snapshots.ts'

const SCALARS = [null, true, false, -1, 0, 0.5, 1, 2, 3, 4, 6, '', 'a', 'b', 'ab', 'abc']
const NAMES = ['p', 'q']
const small = fc.integer({ min: 0, max: 3 })
const some = (keywords) => fc.record(keywords, { requiredKeys: [], noNullPrototype: true })
const typed = (type, keywords) => some(keywords).map((schema) => ({ type, ...schema }))
const reference = fc.constant({ $ref: '#/$defs/shared' })

/** `inner` may refer to the shared definition, since it stands below a property or an item. */
const { schema, inner } = fc.letrec((tie) => {
  const branches = fc.array(tie('schema'), { minLength: 1, maxLength: 3 })
  const properties = fc.record({ p: tie('inner'), q: tie('inner') }, { noNullPrototype: true })
  return {
    inner: fc.oneof({ arbitrary: tie('schema'), weight: 5 }, { arbitrary: reference, weight: 1 }),
    schema: fc.oneof(
      { maxDepth: 2 },
      fc.oneof(
        typed('string', { minLength: small, maxLength: small, pattern: fc.constantFrom('^a', 'b$') }),
        typed('integer', { minimum: small, exclusiveMaximum: small, multipleOf: fc.constantFrom(2, 3) }),
        typed('number', { exclusiveMinimum: small, maximum: small }),
        fc.subarray(['string', 'integer', 'number', 'null', 'boolean'], { minLength: 1 }).map((type) => ({ type })),
        fc.subarray(SCALARS, { minLength: 1, maxLength: 4 }).map((values) => ({ enum: values })),
        fc.constantFrom(...SCALARS).map((value) => ({ const: value })),
        fc.boolean(),
      ),
      typed('array', { items: tie('inner'), prefixItems: branches, maxItems: small, uniqueItems: fc.boolean() }),
      fc.record({ type: fc.constant('object'), properties, required: fc.subarray(NAMES) }),
      fc.tuple(fc.constantFrom('anyOf', 'anyOf', 'oneOf', 'allOf'), branches).map(([key, list]) => ({ [key]: list })),
      tie('schema').map((not) => ({ not })),
    ),
  }
})

/** Every object schema declares both names, so these values have declared properties only. */
const FLAT = [...SCALARS, [], {}]
const VALUES = [
  ...FLAT,
  ...FLAT.flatMap((one) => [[one], { p: one }, { q: one }, [[one]], [{ p: one }], { p: [one] }, { q: { p: one } }]),
  ...FLAT.flatMap((one) => FLAT.flatMap((other) => [[one, other], { p: one, q: other }])),
]

function subschemaPlaces(holder, key, places = []) {
  const node = holder[key]
  places.push([holder, key])
  for (const keyword of ['items', 'not']) if (node[keyword] !== undefined) subschemaPlaces(node, keyword, places)
  for (const keyword of ['properties', 'prefixItems', 'anyOf', 'oneOf', 'allOf']) {
    for (const name of Object.keys(node[keyword] ?? {})) subschemaPlaces(node[keyword], name, places)
  }
  return places
}

const EDITS = [
  (_node, other) => other,
  (node, other) => ({ anyOf: [other, node] }),
  (node, other) => ({ oneOf: [node, other] }),
  (node, other) => ({ allOf: [node, other] }),
  (node, _other, pick) => Object.fromEntries(Object.entries(node).filter((_, at, all) => at !== pick % all.length)),
  (node, _other, pick) =>
    Object.fromEntries(
      Object.entries(node).map(([key, value]) => {
        if (typeof value === 'number') return [key, Math.max(1, value + (pick % 3) - 1)]
        return [key, Array.isArray(value) && value.length > 1 ? value.toSpliced(pick % value.length, 1) : value]
      }),
    ),
]

const edit = fc.record({ place: fc.nat(), pick: fc.nat(), apply: fc.constantFrom(...EDITS), other: schema })

it('calls an input change safe only if every value that was valid still is', () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } })
  let safe = 0
  const holds = (value, shared, edits) => {
    const text = JSON.stringify({ type: 'object', properties: { value }, $defs: { shared } })
    const [before, after] = [JSON.parse(text), JSON.parse(text)]
    for (const { place, pick, apply, other } of edits) {
      const places = [...subschemaPlaces(after.properties, 'value'), ...subschemaPlaces(after.$defs, 'shared')]
      const [holder, key] = places[place % places.length]
      holder[key] = apply(holder[key], JSON.parse(JSON.stringify(other)), pick)
    }
    const { impact } = compareSchemas(before, after)
    if (impact !== 'safe' && impact !== 'none') return
    if (impact === 'safe') safe++
    const [wasValid, isValid] = [ajv.compile(before), ajv.compile(after)]
    expect(VALUES.filter((value) => wasValid({ value }) && !isValid({ value }))).toEqual([])
  }
  const numRuns = Number(process.env.RUNS ?? 1500)
  fc.assert(fc.property(inner, schema, fc.array(edit, { minLength: 1, maxLength: 2 }), holds), { seed: 2026, numRuns })
  expect(safe).toBeGreaterThan(numRuns / 20)
})
