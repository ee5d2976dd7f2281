import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { MAX_PER_TOOL } from '../../../lib/model/cap.ts'
import { REVISIONS } from '../../../lib/model/revisions.ts'
import { BUILT_IN_PROFILES } from '../../../lib/rules/providers/index.ts'
import { anySchema } from '../schema/arbitrary.ts'
import { alarms, check, closed, nested, numbered, open, text, tool } from './support.ts'

const targets = BUILT_IN_PROFILES.map(({ id }) => id)
const ref = (at) => ({ $ref: `#/$defs/p${at}` })

describe('entries that are not what they should be', () => {
  it('gives one error for each entry that is no object', () => {
    expect(alarms([null, [], 'a'], { targets })).toEqual([0, 1, 2].map((at) => `error tool/name-required /${at}`))
  })

  it('never throws, and never passes on a control character', () => {
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant('a\u001b[2J'))
    const fields = { name: junk, description: junk, annotations: junk, icons: junk, _meta: junk, execution: junk }
    const entry = fc.record({ ...fields, inputSchema: anySchema, outputSchema: anySchema }, { requiredKeys: [] })
    const options = fc.record({ revision: fc.constantFrom(...REVISIONS), mode: fc.constantFrom('default', 'strict') })
    fc.assert(
      fc.property(entry, options, (definition, chosen) => {
        const messages = check([definition], { ...chosen, targets }).map(({ message }) => message)
        expect(messages.join(' ')).not.toMatch(/\p{Cc}/u)
      }),
      { seed: 1, numRuns: 400 },
    )
  })
})

describe('schemas that would blow up a naive walk', () => {
  it('stops at the nesting limit', () => {
    expect(alarms([tool({ inputSchema: nested(50_000) })])).toEqual(['warning tool/schema-too-deep /0/inputSchema'])
  })

  it('finds the one loop at the end of a long chain of diamonds', () => {
    const $defs = numbered(5000, (at) => ({ anyOf: [ref((at + 1) % 5000), ref((at + 1) % 5000)] }))
    const schema = closed({ a: ref(0) }, { $defs })
    const outputSchema = { type: 'object', ...ref(0), required: ['accepts'], $defs }
    const paid = tool({ inputSchema: schema, outputSchema, _meta: { x402: { amount: '1' } } })
    const found = check([paid], { targets: ['anthropic'], mode: 'strict' })
    expect(found.filter(({ code }) => code === 'provider/schema-no-refs')).toHaveLength(1)
  })

  it('counts a huge enum', () => {
    const a = { ...text, enum: Array.from({ length: 200_000 }, (_, at) => `v${at}`) }
    const found = check([tool({ inputSchema: closed({ a }) })], { targets: ['openai'], mode: 'strict' })
    expect(found.map(({ message }) => message)).toContainEqual(expect.stringContaining('200,000 enum values'))
  })

  it('lists only so many repeats of a mistake, and says so', () => {
    const found = check([tool({ inputSchema: open(numbered(5000, () => ({ ...text, type: 'str' }))) })])
    expect(found).toHaveLength(MAX_PER_TOOL)
    expect(found.at(-1).message).toContain('more of these')
  })

  it("does not run a server's pattern on its own default", () => {
    const a = { ...text, pattern: '^(a+)+$', default: `${'a'.repeat(100)}!` }
    expect(alarms([tool({ inputSchema: open({ a }) })], { targets })).toEqual([])
  })
})
