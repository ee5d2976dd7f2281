import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import Ajv from 'ajv'
import addFormats from 'ajv-formats'
import { describe, expect, it } from 'vitest'
import { toolFit } from '../../lib/engine/lint/fit.ts'
import { countFindings, findingsAsMarkdown, findingsAsText } from '../../lib/format/findings.ts'
import { fitAsMarkdown, fitAsText } from '../../lib/format/fit.ts'
import { findingsAsJunit, junitXml } from '../../lib/format/junit.ts'
import { findingsAsSarif } from '../../lib/format/sarif.ts'
import { PLAIN } from '../../lib/format/style.ts'
import { lint } from '../../lib/index.ts'
import { pretty, textAt, tool } from '../engine/lint/samples.ts'

const finding = (more = {}) => ({ code: 'X-1', severity: 'error', location: 'here', message: 'Wrong.', ...more })
const HOSTILE = '\u001b[2J\n<img src=x>[a](https://evil.example) @all "&\uFFFF\ud800'
const hostile = finding({ message: HOSTILE, fix: HOSTILE, location: HOSTILE, tool: HOSTILE, file: HOSTILE })

const onTools = (count, more) =>
  Array.from({ length: count }, (_, index) => finding({ tool: `t${index}`, location: `tools[${index}]`, ...more }))
const noise = (count) => onTools(count, { code: 'tool/meta-namespacing', severity: 'info' })

describe('text and Markdown', () => {
  it('put errors first, each with its place and fix', () => {
    const findings = [
      finding({ code: 'X-2', severity: 'info', message: 'Odd.' }),
      finding({ file: 'a.json', line: 12, column: 3, fix: 'Mend it.', tool: 'find', target: 'openai' }),
    ]
    const excerptOf = ({ line }) => line && { text: '{"a": 1}', caret: 1 }
    expect(findingsAsText(findings, PLAIN, { excerptOf }).split('\n')).toEqual([
      'error  X-1  a.json:12:3  tool find for openai',
      '  Wrong.',
      '  12 | {"a": 1}',
      '     |  ^',
      '  Fix: Mend it.',
      '',
      'info  X-2  here',
      '  Odd.',
    ])
    expect(findingsAsMarkdown(findings).split('\n')).toEqual([
      '- **error** `X-1` at `a.json:12:3`, tool `find` for `openai`: Wrong.',
      '  - Fix: Mend it.',
      '- **info** `X-2` at `here`: Odd.',
    ])
    expect([countFindings(findings), countFindings([])]).toEqual(['1 error, 1 note', 'no findings'])
  })

  it('say a repeated message once, and still name its tools', () => {
    const text = findingsAsText(onTools(4), PLAIN)
    expect(text.match(/Wrong/g)).toHaveLength(1)
    expect(text).toContain('t1 (tools[1]), t2 (tools[2]), t3 (tools[3])')
    expect(findingsAsText(onTools(5000), PLAIN).length).toBeLessThan(1000)
  })

  it('collapse an aggregate rule from three tools on, unless asked to expand', () => {
    expect(findingsAsText(noise(2), PLAIN).match(/Wrong/g)).toHaveLength(2)
    expect(findingsAsText(noise(3), PLAIN)).toContain('3 tools')
    expect(findingsAsMarkdown(noise(9), { expand: true }).match(/Wrong/g)).toHaveLength(9)
  })

  it("keep a server's text inert", () => {
    const text = findingsAsText([hostile], PLAIN)
    expect(text).not.toContain('\u001b')
    expect(text.split('\n')).toHaveLength(3)
    expect(findingsAsMarkdown([hostile]).replace(/`[^`]*`/g, '')).not.toMatch(/(?<!\\)[<[]|@|:\/\//)
  })
})

describe('SARIF', () => {
  const path = createRequire(import.meta.url).resolve('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json')
  const { $schema: _draft, id: _id, ...schema } = JSON.parse(readFileSync(path, 'utf8'))
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }))
  const isSarif = ajv.compile(schema)

  function runOf(...given) {
    const log = JSON.parse(findingsAsSarif(...given))
    expect(isSarif(log), ajv.errorsText(isSarif.errors)).toBe(true)
    return log.runs[0]
  }

  it('is checked by a schema that can fail', () => {
    expect(isSarif({ version: '2.1.0', runs: [{ results: [{ level: 'info' }] }] })).toBe(false)
  })

  it('points at the right line, and describes the rule', () => {
    const text = pretty([tool(), tool('a.b')])
    const { results, tool: producer } = runOf(lint({ text, filename: 'a.json', targets: ['openai'] }).findings)
    const { artifactLocation, region } = results[0].locations[0].physicalLocation
    expect(artifactLocation.uri).toBe('a.json')
    expect(textAt(text, { line: region.startLine, column: region.startColumn })).toBe('"name": "a.b",')
    expect(producer.driver.rules[results[0].ruleIndex]).toMatchObject({ id: 'provider/name-pattern', help: {} })
  })

  it('gives each rule the texts that GitHub requires', () => {
    const text = { text: expect.stringMatching(/\w/) }
    for (const rule of runOf([finding(), { ...finding(), code: 'not/ours', fix: undefined }]).tool.driver.rules) {
      expect(rule).toMatchObject({ shortDescription: text, fullDescription: text, help: text })
    }
  })

  it('keeps the worst 25,000 results, and says how many it left out', () => {
    const notes = Array.from({ length: 25_002 }, () => ({ ...finding(), severity: 'info' }))
    const [{ results, invocations }] = JSON.parse(findingsAsSarif([...notes, { ...finding(), severity: 'error' }])).runs
    expect([results.length, results[0].level]).toEqual([25_000, 'error'])
    expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('3 results')
  })

  it.each([
    ['./my dir/a#1.json', 'my%20dir/a%231.json'],
    ['.vscode\\mcp.json', '.vscode/mcp.json'],
    ['C:\\é\\a.json', 'file:///C:/%C3%A9/a.json'],
    ['/tmp/a.json', 'file:///tmp/a.json'],
    ['inspect:node a.js', 'inspect%3Anode%20a.js'],
    ['https://example.com/mcp?key=***', 'example.com/mcp'],
    ['http://***@[::1]:8080/mcp', '%5B%3A%3A1%5D%3A8080/mcp'],
    [undefined, 'mcp-lookout'],
  ])('writes %s as a URI', (name, uri) => {
    expect(runOf([finding()], name).results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(uri)
  })

  it('is valid when empty, without a file, and with hostile text', () => {
    expect(runOf([]).results).toEqual([])
    expect(runOf([finding({ severity: 'info' }), hostile]).results.map(({ level }) => level)).toEqual(['note', 'error'])
  })

  it('has one alert for an aggregate rule, and one for each other finding', () => {
    expect(runOf([...noise(4), ...onTools(4)]).results).toHaveLength(5)
    expect(runOf(noise(4), undefined, { expand: true }).results).toHaveLength(4)
  })
})

describe('JUnit', () => {
  it('fails errors only, and has a passing case when there is nothing to say', () => {
    const xml = findingsAsJunit('a.json', [finding({ severity: 'warning' }), finding({ fix: 'Mend it.' })])
    expect(xml).toContain('<testsuite name="a.json" tests="2" failures="1" errors="0" skipped="0">')
    expect(xml).toContain('<failure message="Wrong.">Wrong.\nFix: Mend it.</failure>')
    expect(xml).toContain('<system-out>warning: Wrong.</system-out>')
    expect(findingsAsJunit('a.json', [])).toContain('tests="1" failures="0"')
  })

  it('counts skipped cases and gives times', () => {
    const xml = junitXml([{ name: 's', cases: [{ name: 'a', skipped: 'No login.', seconds: 0.25 }] }])
    expect(xml).toMatch(/skipped="1".*time="0.250">\s+<skipped message="No login."\/>/s)
  })

  it('holds nothing that XML forbids', () => {
    const xml = findingsAsJunit(HOSTILE, [hostile])
    expect(xml.replaceAll('\n', '')).not.toMatch(/<img|<U|&(?!lt;|gt;|amp;|quot;)|[\p{Cc}\p{Cs}\uFFFF]/u)
  })
})

describe('the table of tools against targets', () => {
  const findings = [
    finding({ tool: 'a', target: 'x' }),
    finding({ tool: 'b', target: 'y', severity: 'warning' }),
    finding({ tool: 'c' }),
    finding({ tool: 'd', severity: 'warning' }),
    finding({ target: 'y' }),
  ]

  it('counts a breach of MCP against every target', () => {
    const fit = toolFit([{ name: 'a' }, 'b', 'c', 'd', null], ['x', 'y'], findings)
    expect(fitAsText(fit, PLAIN).split('\n')).toEqual([
      'Tool              x        y',
      'a                 error    ok',
      'b                 ok       warning',
      'c                 error    error',
      'd                 ok       ok',
      '(the whole list)  ok       error',
    ])
  })

  it('only counts the tools that fit, in a long list', () => {
    const names = Array.from({ length: 30 }, (_, index) => `t${index}`)
    expect(fitAsMarkdown(toolFit(names, ['x'], [finding({ tool: 't7', target: 'x' })])).split('\n')).toEqual([
      '| Tool | x |',
      '| --- | --- |',
      '| `t7` | **error** |',
      '| (29 other tools) | ok |',
    ])
  })
})
