import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { validateHigressConfig } from '../../../lib/engine/higress.ts'
import { looksLikeHigress } from '../../../lib/rules/higress/check.ts'
import { CORPUS, hasCorpus } from '../../support/needs.ts'
import { codesOf } from './support.ts'

function filesIn(folder: string, ending: RegExp) {
  return readdirSync(join(CORPUS, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && ending.test(entry.name))
    .map(({ parentPath, name }) => ({ name, text: readFileSync(join(parentPath, name), 'utf8') }))
}

describe.skipIf(!hasCorpus())('the corpus of Higress configs', () => {
  test('all 67 are recognised, and load under the name that Higress gives them', () => {
    const verdicts = readFileSync(join(CORPUS, 'higress/SOURCES.md'), 'utf8')
    const files = filesIn('higress', /\.yaml$/)
    expect(files).toHaveLength(67)
    for (const { name, text } of files) {
      const { isValid, serverName, findings } = validateHigressConfig({ text })
      const loadsLater = !findings.some(({ message }) => message.includes('2.2.4'))
      expect(verdicts).toContain(`| ${name} | \`${serverName}\` | ${isValid} | ${loadsLater} |`)
      expect(findings.filter(({ severity }) => severity === 'error')).toEqual([])
      expect(looksLikeHigress(text)).toBe(true)
    }
  })

  test('the only warnings are those that were checked against the source of Higress (model-labelled)', () => {
    const warned = filesIn('higress', /\.yaml$/).map(
      ({ name, text }) => [name, [...new Set(codesOf(text))].sort()] as const,
    )
    expect(Object.fromEntries(warned.filter(([, codes]) => codes.length > 0))).toEqual({
      'mcp-bid-tools.yaml': ['arg-not-sent'],
      'mcp-bravesearch.yaml': ['duplicate-arg'],
      'mcp-calendar-holiday-helper.yaml': ['body-overrides-args'],
      'mcp-github.yaml': ['double-encoded-json'],
      'mcp-hackmd.yaml': ['unset-config'],
      'mcp-notion.yaml': ['arg-not-sent', 'data-out-of-reach', 'double-encoded-json', 'undeclared-arg'],
      'mcp-openweather.yaml': ['argument-count', 'data-out-of-reach'],
      'openapi-expected-security-test-mcp.yaml': ['missing-credential'],
      'openapi-expected-with-ref-mcp.yaml': ['newer-version-schema'],
    })
  })

  test("the examples in the manual of Higress's validator load", () => {
    const manual = readFileSync(join(CORPUS, '../prior-art/higress-validator.txt'), 'utf8')
    const examples = Array.from(manual.matchAll(/(?:```yaml|:= `)\n([^`]+)`/g), ([, text = '']) => text)
    expect(examples.map((text) => ({ ...validateHigressConfig({ text }), warnings: codesOf(text) }))).toMatchObject([
      { isValid: true, serverName: 'my-server', isComposed: false, warnings: ['arg-not-sent'] },
      { isValid: true, serverName: 'weather-api', isComposed: false, warnings: [] },
      { isValid: true, serverName: 'ai-assistant-tools', isComposed: true, warnings: [] },
      { isValid: true, serverName: 'custom-go-server', isComposed: false, warnings: [] },
    ])
  })

  test('no file of another kind is taken for one', () => {
    const others = ['tools', 'server-json', 'client-config'].flatMap((folder) => filesIn(folder, /\.(?:jsonc?|toml)$/))
    expect(others.length).toBeGreaterThan(0)
    expect(others.filter(({ text }) => looksLikeHigress(text)).map(({ name }) => name)).toEqual([])
  })
})
