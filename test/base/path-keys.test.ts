import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { pathKeyMasker, withoutPathKeys } from '../../lib/base/path-keys.ts'
import { clip } from '../../lib/base/text.ts'

const KEY = '3f9a1c5e-7b2d-4a6c-8e0f-1b3d5f7a9c2e'
const ENDPOINT = `https://example.com/k/${KEY}/mcp`

describe('a key in a path', () => {
  it.each([
    [`/k/${KEY}/mcp`, '/k/***/mcp'],
    ['/api/mcp/s/ZjM5YTFjNWU3YjJk==/sse', '/api/mcp/s/***/sse'],
    ['/qwhzkfjdlsmxncbvpoe', '/***'],
    ['/key/open-sesame/mcp', '/key/***/mcp'],
    ['/my-secret-path/mcp', '/***/mcp'],
  ])('is masked in %s', (path, shown) => {
    expect(pathKeyMasker([`https://example.com${path}`])(`POST ${path}`)).toBe(`POST ${shown}`)
  })

  it.each(['/mcp', '/weather-tools/v2/mcp', '/@someone/Catalogue/streamable-http', '/2025-06-18/mcp'])(
    'is not in %s',
    (path) => {
      expect(pathKeyMasker([`https://example.com${path}`])(path)).toBe(path)
    },
  )

  it.each([
    [`Key ${KEY.toUpperCase()} expired`, 'Key *** expired'],
    [`Key ${KEY.slice(0, 12)}... expired`, 'Key ***... expired'],
    [`Key …${KEY.slice(10, 22)}… expired`, 'Key …***… expired'],
    ['Nothing of it… at all', 'Nothing of it… at all'],
  ])('is masked in "%s"', (text, shown) => expect(pathKeyMasker([ENDPOINT])(text)).toBe(shown))

  it('leaves a word that the path shares with the text', () => {
    expect(pathKeyMasker(['https://example.com/forecast-2024'])('A forecast for Oslo')).toBe('A forecast for Oslo')
  })

  it('leaves under three characters, wherever a text was cut', () => {
    const leavesNothing = fc.property(fc.stringMatching(/^\d[\w~-]{7,60}$/), fc.nat(), (key, seed) => {
      const mask = pathKeyMasker([`https://example.com/${key}/mcp`])
      const length = 3 + (seed % (key.length - 4))
      expect(mask(clip(`: ${key}`, length + 3))).toBe(': ***…')
      expect(mask(`…${key.slice(-length)} :`)).toBe('…*** :')
    })
    fc.assert(leavesNothing, { seed: 1 })
  })

  it('is masked in part, whatever its length and its characters', () => {
    const key = `${'a1]^-'.repeat(3)}${Array.from({ length: 2000 }, (_, at) => at).join('')}`
    const mask = pathKeyMasker([`https://example.com/${key}/mcp`])
    expect(mask(`One ${key.slice(1, 12)}, and ${key.slice(3000, 5000)}.`)).toBe('One ***, and ***.')
  })

  it('is masked throughout a report', () => {
    const report = { entries: { endpoint: ENDPOINT }, findings: [{ message: `No key ${KEY}` }] }
    expect(withoutPathKeys(report, [ENDPOINT, 'stdio:server'])).toEqual({
      entries: { endpoint: 'https://example.com/k/***/mcp' },
      findings: [{ message: 'No key ***' }],
    })
  })
})
