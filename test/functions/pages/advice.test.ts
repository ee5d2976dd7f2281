import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { adviceFor, MORE_OPTIONS, OPTION_LABELS } from '../../../functions/pages/advice.ts'
import { HomePage } from '../../../functions/pages/home.tsx'
import { ALL_RULES } from '../../../lib/engine/catalog.ts'
import { unseenPrices } from '../../../lib/format/tried.ts'
import { howToRenew } from '../../../lib/monitor/grant/keep.ts'
import { ROOT } from '../../support/needs.ts'

/** A flag, a command or an API option of ours. A flag in double quotes is an example of another program's. */
const NOT_ON_A_PAGE =
  /(?<![\w"-])--[a-z]{2}|mcp-lookout (?:validate|inspect|login|lint|check)\b|\b(?:probeTools|maxTokens|allowPrivate)\b|\((?:headers|oauth|clientId|malformed)\b|monitor's oauth|(?:the|longer) timeout[.,]|lower concurrency/

/** What only the command finds: it alone starts a process, checks a config's servers, scans, locks and syncs. */
const COMMAND_ONLY =
  /^lib\/(?:rules\/(?:stdio|check|listing)|engine\/check|compare\/lock|monitor\/sync)\/|^lib\/engine\/option-table/

/** It says which files a page opens, and those of the command are among them. */
const ABOUT_FILES = 'lib/compare/saved-report.ts'

const FRONTS = ['form', 'monitor'] as const
const leaksOf = (texts: string[]) =>
  FRONTS.flatMap((front) => texts.map((text) => adviceFor(front, text))).filter((text) => NOT_ON_A_PAGE.test(text))

/** The string literals of a source file that read as sentences. */
function sentencesIn(file: string) {
  const tokens = readFileSync(join(ROOT, file), 'utf8').match(
    /\/\*[\s\S]*?\*\/|(?<=^|\s)\/\/.*|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`(?:[^`\\\n]|\\.)*`/gm,
  )
  const literals = (tokens ?? []).filter((token) => !token.startsWith('/')).map((token) => token.slice(1, -1))
  return literals
    .map((text) => text.replace(/\$\{NAME\}/, 'mcp-lookout').replace(/\$\{[^}]*\}/g, 'X'))
    .filter((text) => /[a-z]+ [a-z]+ /.test(text))
}

const skipped = (...names: string[]) => ({ coverage: { skipped: names.map((name) => ({ name, priced: true })) } })

describe('advice on a page', () => {
  it('names no flag or option, for any rule that a page can show', () => {
    const shown = ALL_RULES.filter(({ code }) => !/^(stdio|check|lock|listing)\//.test(code))
    const texts = shown.flatMap(({ title, fix }) => [title, fix ?? ''])
    expect(texts.filter((text) => NOT_ON_A_PAGE.test(text)).length).toBeGreaterThan(8)
    expect(leaksOf(texts)).toEqual([])
  })

  it('names none in any message or hint that the engine can write', () => {
    const files = globSync('lib/{rules,engine,compare,monitor,client,model}/**/*.ts', { cwd: ROOT })
    const sentences = files.filter((file) => !COMMAND_ONLY.test(file) && file !== ABOUT_FILES).flatMap(sentencesIn)
    expect(sentences).toContainEqual(expect.stringMatching(/^Not sent, .*--malformed/))
    const made = [
      unseenPrices(skipped('buy')),
      unseenPrices(skipped('buy', 'a b', 'sell')),
      howToRenew({ publicUrl: 'https://example.com' }, { id: 'mon_1', oauth: { shown: { fromLogin: true } } }),
    ]
    expect(leaksOf([...sentences, ...made])).toEqual([])
  })

  it('names only fields that the form has', async () => {
    const page = String(await HomePage({ isLocal: false }))
    for (const label of [MORE_OPTIONS, ...Object.values(OPTION_LABELS)]) expect(page).toContain(`>${label}`)
  })

  it.each([
    ['form', 'If it is safe to call, name it in "Also call these tools", under "More options".'],
    ['monitor', `If it is safe to call, name it in "Also call these tools", in the monitor's settings.`],
    ['command', 'If it is safe to call, add --probe-tool buy (probeTools).'],
  ] as const)('is in the words of the %s', (front, advice) => {
    expect(adviceFor(front, unseenPrices(skipped('buy')))).toBe(
      `"buy" seems paid but was not called, so no payment request was checked. ${advice}`,
    )
  })

  it("leaves a server's own words alone", () => {
    const message = 'The server answered error -32603, "Please raise the timeout".'
    expect(adviceFor('form', message)).toBe(message)
  })
})
