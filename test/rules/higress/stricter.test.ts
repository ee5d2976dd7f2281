import { expect, test } from 'vitest'
import { validateHigressConfig } from '../../../lib/engine/higress.ts'
import { findingsOf, proxy, rest } from './support.ts'

test.each([
  ['/tools/0/legacyOnly', rest({ legacyOnly: 'always' })],
  ['/server/protocolStrategy', proxy({ protocolStrategy: 'newest' })],
  ['/server/protocolStrategy', proxy({ protocolStrategy: 'modern', transport: 'sse' })],
])('a value at %s that only Higress 2.2.4 rejects is a warning', (pointer, text) => {
  expect(findingsOf(text)).toMatchObject([{ code: 'higress/newer-version-setting', severity: 'warning', pointer }])
  expect(validateHigressConfig({ text }).isValid).toBe(true)
})

test('the values that Higress 2.2.4 takes raise nothing', () => {
  expect([rest({ legacyOnly: true }), proxy({ protocolStrategy: 'modern' })].flatMap(findingsOf)).toEqual([])
})
