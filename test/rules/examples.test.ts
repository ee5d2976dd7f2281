import { describe, expect, it } from 'vitest'
import { ALL_RULES, ruleOf } from '../../lib/engine/catalog.ts'
import { lintFile } from '../../lib/engine/lint/file.ts'
import { lint } from '../../lib/engine/lint/index.ts'
import { setUpLint } from '../../lib/engine/lint/options.ts'
import { readSource } from '../../lib/engine/lint/source.ts'
import { exampleOf, RULE_EXAMPLES } from '../../lib/format/rule-examples.ts'
import { alarms } from './tools/support.ts'

const FAMILIES = ['tool', 'provider', 'server-json', 'client-config', 'higress']

const TOO_DEEP = 'tool/schema-too-deep'

/** The rules that cannot fire alone, each with what fires beside it. */
const COMPANIONS = {
  'provider/description-empty': ['warning tool/description-present /description'],
  'provider/only-sdk-default': ['error provider/schema-unsupported-keyword /0/inputSchema/$schema'],
}

/** One line for each finding. Tools draw notes on their style, so there only the rule's own note counts. */
function findingsOf(code: string, side: 'bad' | 'good') {
  const { options, beside, [side]: file } = exampleOf(code)
  const given = { ...options, text: file.text }
  const folder = { readBeside: (path) => beside[path], packageJson: () => JSON.parse(beside['package.json'] ?? '{}') }
  const { findings } = beside ? lintFile(readSource(given), setUpLint(given), folder).result : lint(given)
  const hasTools = ['tools', 'higress'].includes(options.type)
  return findings
    .filter((finding) => !hasTools || finding.severity !== 'info' || finding.code === code)
    .map((finding) => `${finding.severity} ${finding.code} ${finding.pointer ?? ''}`)
}

describe('the examples of the rules', () => {
  it('are there for every tool rule and config rule, and for no other code', () => {
    const codes = ALL_RULES.filter(({ family }) => FAMILIES.includes(family)).map(({ code }) => code)
    expect([...RULE_EXAMPLES.keys()].sort()).toEqual(codes.sort())
  })

  it.each([...RULE_EXAMPLES].filter(([code]) => code !== TOO_DEEP))(
    '%s fires on its bad example alone, and the good one is clean',
    (code, example) => {
      const own = `${example.severity ?? ruleOf(code).severity} ${code} ${example.at}`
      expect(findingsOf(code, 'bad').sort()).toEqual([own, ...(COMPANIONS[code] ?? [])].sort())
      expect(findingsOf(code, 'good')).toEqual([])
    },
  )

  it(`${TOO_DEEP} fires on its bad example once that is parsed, which a file that deep is not`, () => {
    expect(alarms([JSON.parse(exampleOf(TOO_DEEP).bad.text)])).toEqual([`warning ${TOO_DEEP} /0/inputSchema`])
    expect(() => findingsOf(TOO_DEEP, 'bad')).toThrow('VAL-216')
    expect(findingsOf(TOO_DEEP, 'good')).toEqual([])
  })

  it.each([...RULE_EXAMPLES.keys()])('%s is short, and shown as it is run unless a mark says otherwise', (code) => {
    const { bad, good } = exampleOf(code)
    expect(bad.shown).not.toBe(good.shown)
    for (const { text, shown } of [bad, good]) {
      expect(shown.split('\n').length).toBeLessThanOrEqual(45)
      if (!/… \(|<U\+/.test(shown)) expect(shown).toBe(text)
    }
  })

  it('marks what it cuts or makes visible', () => {
    expect(exampleOf('tool/description-length').bad.shown).toContain('a… (2,049 characters)')
    expect(exampleOf('provider/tool-count').bad.shown).toContain('… (21 in all)')
    expect(exampleOf('tool/schema-too-deep').bad.shown).toContain('… (nested further)')
    expect(exampleOf('client-config/byte-order-mark').bad.shown).toMatch(/^<U\+FEFF>\{/)
  })
})
