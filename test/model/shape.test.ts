import { expect, it } from 'vitest'
import { describeType } from '../../lib/base/json/value.ts'
import { arrayOf, string } from '../../lib/model/shape/shapes.ts'
import { visit, type Wording } from '../../lib/model/shape/walk.ts'
import { resultShapeOf } from '../../lib/rules/message/protocol/results.ts'
import { FIELD } from '../../lib/rules/message/rules.ts'

const typesOnly: Wording = {
  mismatch: ({ kind, value }, { path }) => [{ rule: FIELD[kind], path, message: describeType(value) }],
  absent: ({ key }, { path }) => [{ rule: FIELD.missing, path: [...path, key], message: 'missing' }],
}
const cursor = { path: [], wording: typesOnly, revision: '2025-11-25' }

it('leaves the words to the caller, so that a result can be faulted without its values', () => {
  const result = { content: [{ type: 'private' }, { type: 'image', data: 'private!' }], isError: 'private' }
  const problems = [...visit(resultShapeOf('tools/call'), result, cursor)]
  expect(problems.map(({ path, message }) => `${path.join('.')}: ${message}`)).toEqual([
    'content.0.type: a string',
    'content.1.data: a string',
    'content.1.mimeType: missing',
    'isError: a string',
  ])
})

it('walks no further than its problems are drawn', () => {
  const seen = []
  const item = { ...string, hasType: (value) => seen.push(value) === 0 }
  const [first] = visit(arrayOf(item), [1, 2, 3], cursor)
  expect([first.path, seen]).toEqual([[0], [1]])
})
