import { describe, expect, it } from 'vitest'
import { withoutPathKeys } from '../../lib/base/path-keys.ts'
import { credentialsOf, scrub } from '../../lib/client/http/credentials.ts'
import { RESPELLINGS } from '../support/respellings.ts'

const ENDPOINT = 'https://books.example/mcp'
const KEY = 'sk-Hh4+jK8/mN2pQ6rS0tU='
/** A mask may leave punctuation, and base64's characters that also spell the text around the secret. */
const ONLY_MASKED = /^<<[\w%&#;\\]{0,10}\*\*\*[\w%&#;\\=.]{0,12}>>$/

const masked = (text: string, headers: object) => scrub(text, credentialsOf(ENDPOINT, { ...headers }))

describe.each(Object.entries(RESPELLINGS))('a secret that is echoed %s', (_, respell) => {
  it('is masked as a header, a query value and a key in the path', () => {
    const [text, inUrl] = [`<<${respell(KEY)}>>`, encodeURIComponent(KEY)]
    expect(masked(text, { authorization: `Bearer ${KEY}` })).toMatch(ONLY_MASKED)
    expect(masked(text, { 'x-tenant': KEY })).toMatch(ONLY_MASKED)
    expect(scrub(text, credentialsOf(`${ENDPOINT}?key=${inUrl}`))).toMatch(ONLY_MASKED)
    expect(withoutPathKeys(text, [`${ENDPOINT}/${inUrl}`]).replace(/\*.*\*/s, '***')).toMatch(ONLY_MASKED)
  })
})

it('masks the password that a server decodes from a Basic header', () => {
  const authorization = `Basic ${btoa('ann:open:sesame')}`
  expect(masked('ann may not use open:sesame', { authorization })).toBe('ann may not use ***')
  expect(masked('No such key: sk_4242abcd', { authorization: `basic ${btoa('sk_4242abcd:')}` })).toBe(
    'No such key: ***',
  )
})

it('masks each echo in a text, and leaves what stands between', () => {
  const text = `Got ${KEY.toLowerCase()} and then ${KEY.slice(0, 19)}... 100% wrong &amp; refused`
  expect(masked(text, { 'x-api-key': KEY })).toBe('Got ***= and then ***... 100% wrong &amp; refused')
})

it.each([
  ['test-api-key-12345', 'Give your test API key.'],
  ['secret-token', 'A Secret Token is needed.'],
  ['k8s-cluster-prod', 'k8s_cluster_list'],
  ['search_web_pages,fetch', 'searchWebPages'],
  ['https://acme123.example.com/api/v2', 'See acme123.example.com/docs'],
  ['sk-ant-api03-Zx81kQp7Lm42Vt90Hh4jK8mN', 'Keys start with sk-ant-api03-'],
  [`eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.${'Zx81kQp7'.repeat(12)}`, 'Such as eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9...'],
])("leaves a server's own words alone, though they resemble %s", (value, text) => {
  expect(masked(text, { 'x-api-key': value })).toBe(text)
})
