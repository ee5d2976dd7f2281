import { expect, it } from 'vitest'
import { hintsAtSecret, isMaskedName, isSecretName, isSecretParameter } from '../../lib/base/secret-names.ts'

it.each(['pat', 'GITHUB_PAT', 'apiKey', 'DB_PASSWORD', 'Authorization'])('%s is a secret, and so is masked', (name) => {
  expect([isSecretName(name), isMaskedName(name), hintsAtSecret(name)]).toEqual([true, true, true])
})

it.each(['TOKEN_URL', 'MAX_TOKENS', 'session', 'PUBLIC_KEY'])('%s is masked, but raises no finding', (name) => {
  expect([isSecretName(name), isMaskedName(name)]).toEqual([false, true])
})

it.each(['path', 'encode', 'language_code'])('the value of %s is not masked throughout a report', (name) => {
  expect(isMaskedName(name)).toBe(false)
})

it.each([
  ['token', true],
  ['refresh token', true],
  ['pat', true],
  ['user ssn', true],
  ['credentials', true],
  ['sell token', false],
  ['page token', false],
  ['sort key', false],
])('a parameter named "%s" is secret: %s', (name, isSecret) => {
  expect(isSecretParameter(name.split(' '))).toBe(isSecret)
})
