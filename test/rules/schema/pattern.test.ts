import { expect, it } from 'vitest'
import { patternFeatures } from '../../../lib/rules/schema/pattern.ts'

it.each([
  ['^(?!a)(?<=b)', ['lookaround']],
  ['(?:a)(?<name>b)\\(?=[(?=]', []],
  ['[\\p{L}]', ['unicode-property']],
  ['\\\\p{2}\\\\b[\\b\\1]', []],
  ['(a)\\1\\b', ['backreference', 'word-boundary']],
  ['a{1,5000}', ['large-range']],
  ['a{1,256}\\{999}', []],
])('reads the features of %s', (pattern, features) => {
  expect([...patternFeatures(pattern)]).toEqual(features)
})
