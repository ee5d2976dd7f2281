import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { lint } from '../../../lib/index.ts'
import { worstFirst } from '../../../lib/model/finding.ts'
import { CORPUS, hasCorpus } from '../../support/needs.ts'
import CASES from './fixtures/cases.json' with { type: 'json' }
import MORE_CASES from './fixtures/more-cases.json' with { type: 'json' }

function isAt({ line, pointer }, where) {
  return where.startsWith('line ') ? where === `line ${line}` : pointer === where
}

describe.each([...CASES, ...MORE_CASES])('$name', ({ type, options, input, expect: expected, where }) => {
  const text = typeof input === 'string' ? input : JSON.stringify(input, null, 2)

  it(`is ${expected} at ${where}`, () => {
    const { findings } = lint({ text, type, ...options })
    const [worst] = worstFirst(findings.filter((finding) => isAt(finding, where)))
    const severity = worst?.severity ?? 'info'
    expect(severity === 'info' && expected === 'clean' ? 'clean' : worst?.severity).toBe(expected)
    for (const finding of findings) {
      expect(finding).toMatchObject({
        line: expect.any(Number),
        column: expect.any(Number),
        pointer: expect.any(String),
        fix: expect.any(String),
      })
    }
  })

  it('gives the same when its type is detected', () => {
    expect(lint({ text, ...options })).toEqual(lint({ text, type, ...options }))
  })
})

describe.skipIf(!hasCorpus())('the corpus, with no target', () => {
  function errorsIn(type) {
    const files = readdirSync(join(CORPUS, type), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
    expect(files.length).toBeGreaterThan(10)
    const errors = files.flatMap((filename) => {
      const result = lint({ text: readFileSync(filename, 'utf8'), filename })
      expect(result.type, filename).toBe(type)
      const name = filename.slice(join(CORPUS, type).length + 1)
      return result.findings.filter(({ severity }) => severity === 'error').map(({ code }) => `${name} ${code}`)
    })
    return Object.fromEntries([...new Set(errors)].map((key) => [key, errors.filter((one) => one === key).length]))
  }

  it('has only true errors in tools', () => {
    expect(errorsIn('tools')).toEqual({})
  })

  it('has only true errors in manifests', () => {
    // Its package has no transport, which the registry's schema requires.
    expect(errorsIn('server-json')).toEqual({ 'exa-labs__exa-mcp-server.json server-json/schema': 1 })
  })

  it('has only true errors in client configs', () => {
    expect(errorsIn('client-config')).toEqual({})
  })
})
