import { expect, it } from 'vitest'
import { patternFeatures } from '../../../lib/rules/schema/pattern.ts'

it.each([
  ['^(?!a)(?<=b)', ['lookaround']],
  ['(?:a)(?<name>b)\\(?=[(?=]', []],
  ['[\\p{L}]', ['unicode-property']],
  ['\\\\p{2}\\\\b[\\b\\1]', []],
  ['(a)\\1\\b', ['backreference', 'word-boundary']],
  ['(?i)(?P<n>a)(?s:.)(?>b)\\_(?!c)', ['lookaround']],
  ['(?<n>a)\\k<n>', ['backreference']],
  ['\\b(a', ['word-boundary']],
  ['\\d++(?=x)', ['lookaround']],
  ['a{2}+(?#note)b)\\bc{1,999}', ['word-boundary', 'large-range']],
  ['a{300,}b+', ['large-range']],
  ['a{1,5000}', ['large-range']],
  ['a{1,256}\\{999}', []],
])('reads the features of %s', (pattern, features) => {
  expect([...patternFeatures(pattern)]).toEqual(features)
})

it('survives very deep and very long patterns', () => {
  expect([...patternFeatures(`\\b${'('.repeat(200_000)}`)]).toEqual(['word-boundary'])
  expect([...patternFeatures(`${'a{1|'.repeat(50_000)}(?=b)`)]).toEqual(['lookaround'])
})
