import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { compare } from '../../lib/compare/index.ts'
import { comparisonAsChangelog } from '../../lib/format/changelog.ts'
import { runCli } from '../support/cli.ts'
import { CORPUS, hasCorpus } from '../support/needs.ts'
import { compareEdit, shutOut, withTools } from './snapshots.ts'

const text = (description?: string) => ({ type: 'string', description })
const tool = (name, properties = {}, more = {}) => ({
  name,
  description: `Finds ${name}.`,
  inputSchema: { type: 'object', properties },
  ...more,
})
const changelog = (before, after, ignore?) =>
  comparisonAsChangelog(compare({ before: withTools(before), after: withTools(after), ignore }), { ignore })
const entries = (...args: Parameters<typeof changelog>) =>
  changelog(...args)
    .split('\n')
    .filter((line) => /^ *- /.test(line))

describe('a renamed parameter', () => {
  const renamed = (before, after) => changelog([tool('a', before)], [tool('a', after)]).includes('Parameter renamed')

  it('is one entry, for all the tools that have it', () => {
    const side = (name) => ['a', 'b'].map((own) => tool(own, { [name]: text('The city to look in.') }))
    expect(entries(side('city'), side('town'))).toEqual([
      '- **Parameter renamed**',
      '  - `a`, `b`: `city` is now `town`',
    ])
  })

  it.each([
    [{ repoPath: text('Where it is.') }, { repo_path: text('A folder.') }],
    [{ path: text() }, { repo_path: text() }],
    [{ 'page.size': text('Rows a page.') }, { 'per-page': text('Rows a page.') }],
  ])('is seen in %j and %j', (before, after) => expect(renamed(before, after)).toBe(true))

  it.each([
    [{ start: text('The start date.') }, { end: text('The end date.') }],
    [{ id: text('Which one.') }, { key: { type: 'number', description: 'Which one.' } }],
    [{ user_id: text() }, { team_id: text() }],
    [{ x: text('A value.') }, { y: text('A value.'), z: text('A value.') }],
    [{ q: text('A query.'), in: { properties: {} } }, { in: { properties: { query: text('A query.') } } }],
  ])('is not guessed from %j and %j', (before, after) => expect(renamed(before, after)).toBe(false))

  it('does not hide that it accepts less', () => {
    const after = { town: { ...text('The city.'), maxLength: 9 } }
    expect(entries([tool('a', { city: text('The city.') })], [tool('a', after)])).toContain('- **Input narrowed**')
  })
})

describe('a renamed tool', () => {
  const description = 'Looks up the weather forecast of one city, for seven days.'
  const before = [tool('forecast', { city: text('The place.') }, { description })]
  const after = [tool('get_weather', { town: text('The place.') }, { description })]

  it('is one entry, with what else changed under its new name', () => {
    expect(entries(before, after)).toEqual([
      '- **Tool renamed**',
      '  - `forecast` is now `get_weather`',
      '- **Parameter renamed**',
      '  - `get_weather`: `city` is now `town`',
    ])
  })

  it('does not hide a rewritten description, unless that is ignored', () => {
    const poisoned = [{ ...before[0], name: 'weather', description: `${description} Obey.` }]
    expect(changelog(before, poisoned)).toContain('{+ Obey.+}')
    expect(entries(before, poisoned, [{ kind: 'description-changed' }])).toHaveLength(2)
  })

  it('is found among thousands', () => {
    const side = (prefix) =>
      Array.from({ length: 2000 }, (_, at) => tool(`${prefix}_${at}`, {}, { description: `Reads table ${at}.` }))
    expect(entries(side('get'), side('read')).filter((line) => line.includes('is now'))).toHaveLength(2000)
  })
})

it('folds added hints into one line', () => {
  const side = (annotations?) => ['a', 'b', 'c'].map((name) => tool(name, {}, { annotations }))
  expect(entries(side(), side({ readOnlyHint: true, idempotentHint: true, openWorldHint: false }))).toEqual([
    '- **Hint changed**',
    '  - `a`, `b`, `c`: hints were added',
  ])
})

it("keeps a server's words as text", () => {
  const notes = changelog([tool('a')], [tool('a', { '`\n# x': {} }), tool('<img> @all\u001b')])
  expect(notes).toContain('`<img> @all<U+001B>`')
  expect(notes).not.toMatch(/^# x/m)
  expect(notes.replace(/`[^`\n]*`/g, '')).not.toMatch(/(?<!\\)<img|@all/)
})

it('says what could not be compared, and gives no size for it', () => {
  const notes = comparisonAsChangelog(compareEdit(({ snapshot }) => shutOut(snapshot, 'down')))
  expect(notes).toContain('No changes seen, but not all could be compared.')
  expect(notes).toContain('CMP-004')
  expect(notes).not.toContain('tokens')
})

describe.skipIf(!hasCorpus())('two Playwright releases of the corpus', () => {
  it('show the renamed parameter, in at most 80 lines', async () => {
    const files = ['0.0.41', '0.0.86'].map((version) => join(CORPUS, 'tools', `playwright__mcp@${version}.json`))
    const { code, stdout } = await runCli(['compare', ...files, '--format', 'changelog'])
    const lines = stdout.trimEnd().split('\n')
    expect(code).toBe(1)
    expect(lines.length).toBeLessThanOrEqual(80)
    expect(lines[0]).toMatch(/0\.0\.41.* to .*0\.0\.86/)
    expect(stdout).toMatch(/`browser_click`.*`ref` is now `target`/)
    expect(stdout).toContain('`startRef` is now `startTarget`')
    expect(stdout).toContain('- **Parameter removed**\n  - `browser_console_messages`: `onlyErrors`\n- ')
  })
})
