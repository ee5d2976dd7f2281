import { expect, it } from 'vitest'
import { ALL_RULES } from '../../lib/engine/catalog.ts'
import released from '../fixtures/released-codes.json'

it('keeps every released code, with its severity', () => {
  expect(Object.fromEntries(ALL_RULES.map(({ code, severity }) => [code, severity]))).toMatchObject(released)
})
