import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { createScanner } from 'jsonc-parser'
import { describe, expect, it } from 'vitest'
import { diffOfFix } from '../../../lib/format/fix-diff.ts'
import { findingsAsSarif } from '../../../lib/format/sarif.ts'
import { applyFixes, lint } from '../../../lib/index.ts'
import { CORPUS, hasCorpus, ROOT } from '../../support/needs.ts'

const URL = 'https://books.example/mcp'

function fixed(text: string, options = {}, passes = 6): string {
  const next = applyFixes(text, lint({ text, ...options }).findings).text
  return next === text || passes === 0 ? next : fixed(next, options, passes - 1)
}

const TOPS = { opencode: 'mcp', zed: 'context_servers' }
const file = (host: string, server: string) =>
  host === 'codex' ? `[mcp_servers.s]\r\n${server}` : `{"${TOPS[host] ?? 'mcpServers'}": {"s": {${server}}}}`

describe('the fix of a server', () => {
  it.each([
    ['cursor', '"command": "a", "args": ["b,]",],', '"command": "a", "args": ["b,]"]'],
    ['cursor', '“command”: "a”, "args": ["the “b” c"]', '"command": "a", "args": ["the “b” c"]'],
    ['claude-code', `"url": "${URL}"`, `"type": "http", "url": "${URL}"`],
    ['claude-code', '\r\n\t"url": "https://a.example/sse"', '\r\n\t"type": "sse",\r\n\t"url": "https://a.example/sse"'],
    ['claude-code', `"transport": "http", "serverUrl": "${URL}"`, `"type": "http", "url": "${URL}"`],
    ['cline', `"type": "streamable-http", "url": "${URL}"`, `"type": "streamableHttp", "url": "${URL}"`],
    ['cline', `"url": "${URL}"`, `"type": "streamableHttp", "url": "${URL}"`],
    ['antigravity', `"httpUrl": "${URL}"`, `"serverUrl": "${URL}"`],
    ['cursor', '"comand": "a", "environment": {"A": "b"}', '"command": "a", "env": {"A": "b"}'],
    ['claude-code', '"command": "npx  -y a -p hunter2"', '"command": "npx", "args": ["-y", "a", "-p", "hunter2"]'],
    ['claude-code', '"args": ["a"], "command": "npx -y"', '"args": ["-y", "a"], "command": "npx"'],
    ['claude-code', '"command": "/bin/node /a.js", "args": []', '"command": "/bin/node", "args": ["/a.js"]'],
    ['claude-code', '"command": "C:\\\\My Tools\\\\a.exe b"', '"command": "C:\\\\My Tools\\\\a.exe", "args": ["b"]'],
    ['claude-code', '"command": "npx", "args": ["-y a /b"]', '"command": "npx", "args": ["-y", "a", "/b"]'],
    ['zed', '"command": {"path": "npx a"} /* b */', '"command": {"path": "npx", "args": ["a"]} /* b */'],
    ['opencode', '"command": "npx -y a"', '"type": "local", "command": ["npx", "-y", "a"]'],
    ['codex', "command = 'npx -y a' # b", "command = 'npx'\r\nargs = ['-y', 'a'] # b"],
    ['codex', 'cmd = "a"\n[mcp_servers.s.environment]\nA = "b"', 'command = "a"\n[mcp_servers.s.env]\nA = "b"'],
  ])('for %s mends %s', (host, before, after) => {
    expect(fixed(file(host, before), { host })).toBe(file(host, after))
    expect(lint({ text: file(host, after), host }).findings).toEqual([])
    expect(JSON.stringify(lint({ text: file(host, before), host }))).not.toContain('hunter2')
  })

  it.each([
    ['a URL that names no transport', 'claude-code', '"url": "https://books.example/v1"'],
    ['two keys for a URL', 'gemini-cli', `"serverUrl": "${URL}"`],
    ['a key that is there', 'cursor', '"command": "a", "env": {}, "environment": {}'],
    ['two keys with one meaning', 'cursor', '"command": "a", "envVars": {}, "environment": {}'],
    ['a value of the wrong type', 'cursor', '"command": "a", "arguments": "b"'],
    ['other units', 'codex', 'command = "a"\ntimeout = 5000'],
    ['a token in place of a name', 'codex', `url = "${URL}"\nbearer_token = "abc"`],
    ['a path that may hold a space', 'claude-code', '"command": "node /srv/My Books/a.js"'],
    ['shell syntax', 'claude-code', '"command": "npx a && b"'],
    ['a value that may be two words', 'claude-code', '"command": "a", "args": ["--name My Books"]'],
    ['a secret', 'claude-code', '"command": "npx a --token k9Zr2mQv7LpX4tBw8"'],
    ['a password that would have to move', 'claude-code', '"command": "npx a -p hunter2", "args": ["b"]'],
    ['quotes that pair in two ways', 'cursor', '"command": “a “b”, c”'],
    ['a comment', 'cursor', '"command": "a" /* b */'],
  ])('is not made for %s', (_, host, server) => {
    const { findings } = lint({ text: file(host, server), host })
    expect(findings.length).toBeGreaterThan(0)
    expect(findings.filter(({ edits }) => edits)).toEqual([])
  })
})

describe('the fix of a top-level key', () => {
  const servers = '{"s": {"command": "a"}}'
  const tables = (top: string) => `# a\n[${top}.s]\ncommand = "a"\n[${top}.s.env]\nA = "b"`

  it.each([
    [{ host: 'vscode' }, `\uFEFF// a\n{"mcpServers": ${servers}}`, `\uFEFF// a\n{"servers": ${servers}}`],
    [{}, `{"mcpservers": ${servers}}`, `{"mcpServers": ${servers}}`],
    [{}, tables('mcp.servers'), tables('mcp_servers')],
    [{}, tables('mcpServers'), tables('mcp_servers')],
  ])('renames it for %j in %s', (options, before, after) => {
    expect(fixed(before, options)).toBe(after)
  })

  it.each([
    [{ filename: '.mcp.json' }, `{"servers": ${servers}}`],
    [{ filename: '.vscode/settings.json' }, `{"mcpServers": ${servers}}`],
    [{ host: 'opencode' }, `{"mcpServers": ${servers}}`],
    [{ host: 'cursor' }, `{"mcpServers": {}, "servers": ${servers}}`],
    [{ host: 'vscode', rules: { 'client-config/servers-key': 'off' } }, `{"mcpServers": ${servers}}`],
  ])('leaves it for %j in %s', (options, text) => {
    expect(fixed(text, options)).toBe(text)
  })
})

it('mends a server.json', () => {
  const manifest = (remote: string, key: string) => `{"name": "a.b/c", "${key}": "${URL}", "remotes": [{${remote}}]}`
  const right = manifest(`"type": "streamable-http", "url": "${URL}"`, 'websiteUrl')
  const options = { filename: 'server.json' }
  expect(fixed(manifest(`"url": “${URL}”,`, 'website_url'), options)).toBe(right)
  expect(fixed(manifest(`"type": "http", "url": "${URL}"`, 'websiteURL'), options)).toBe(right)
  const oneIcon = right.replace('websiteUrl', 'icon')
  expect(fixed(oneIcon, options)).toBe(oneIcon)
})

describe('applyFixes', () => {
  it('leaves out all the edits of a finding that touches an earlier one', () => {
    const edit = (offset: number, text: string) => ({ offset, length: 1, text })
    const findings = [{ edits: [edit(0, 'A')] }, {}, { edits: [edit(2, 'x'), edit(0, 'x')] }, { edits: [edit(2, 'C')] }]
    expect(applyFixes('abc', findings)).toEqual({ text: 'AbC', fixed: [findings[0], findings[3]] })
    expect(() => applyFixes('a', [findings[3]])).toThrow('another text')
  })
})

it('gives SARIF the edits', () => {
  const { findings } = lint({ text: '{"mcpServers": {},}', filename: 'mcp.json' })
  expect(JSON.parse(findingsAsSarif(findings)).runs[0].results[0].fixes[0].artifactChanges).toEqual([
    {
      artifactLocation: { uri: 'mcp.json' },
      replacements: [{ deletedRegion: { charOffset: 17, charLength: 1 }, insertedContent: { text: '' } }],
    },
  ])
})

it.each([
  '{"command": "npx -p hunter2", “A”: "hunter2”, "B": 1234567, // hunter2\n"url": "http://a:hunter2@b", "C": "a\\": \\"hunter2"}',
  '{"args": ["a "hunter2" b", "hunter2:1"], /* a\nhunter2 */ "type": "hunter2"}',
  "A = '''\nhunter2='''\nB = 'hunter2' # hunter2",
])('masks every value in the diff of %s', (text) => {
  const diff = diffOfFix('a', '', text)
  expect(diff).toMatch(/^\+.*\*\*\*/m)
  expect(diff).not.toMatch(/hunter|1234567/)
})

/** Each fault that can be planted in a sound text, as edits. */
function faultsOf(text: string, host?: string) {
  const faults = []
  const replace = (pattern: RegExp, by: (match: RegExpExecArray) => string) => {
    for (const match of text.matchAll(pattern)) {
      const isComment = /^\s*(\/\/|#)/.test(text.slice(text.lastIndexOf('\n', match.index) + 1, match.index))
      if (!isComment) faults.push([{ offset: match.index, length: match[0].length, text: by(match) }])
    }
  }
  if (host === 'codex') {
    replace(/^args(?= = )/gm, () => 'arguments')
    replace(
      /^command = "(npx|uvx)"\nargs = \["([\w@/-]+)", "([\w@/.-]+)"\]/gm,
      (m) => `command = "${m.slice(1).join(' ')}"`,
    )
    return faults
  }
  const scanner = createScanner(text, true)
  for (let before = '', end = 0; scanner.scan() && scanner.getTokenLength() > 0; end = scanner.getPosition()) {
    const offset = scanner.getTokenOffset()
    const token = text.slice(offset, scanner.getPosition())
    const isStrict = !['vscode', 'zed', 'opencode'].includes(host)
    if (isStrict && ']}'.includes(token) && !'[{,'.includes(before))
      faults.push([{ offset: end, length: 0, text: ',' }])
    if (/^"[^"“”]*"$/.test(token)) {
      const [open, close] = [
        { offset, length: 1, text: '“' },
        { offset: offset + token.length - 1, length: 1, text: '”' },
      ]
      faults.push([[open], [close], [open, close]][offset % 3])
    }
    before = token
  }
  // The faults of meaning are few, so they are listed often enough to be drawn.
  const syntax = faults.splice(0)
  if (!host)
    replace(/"(registryType|environmentVariables|isRequired|websiteUrl)"(?=:)/g, ([key]) =>
      key.replace(/[A-Z]/, (c) => `_${c.toLowerCase()}`),
    )
  else if (host !== 'opencode' && host !== 'zed') {
    replace(/"(mcpServers|servers)"(?=: \{\s*")/g, () => (host === 'vscode' ? '"mcpServers"' : '"mcp_servers"'))
    replace(/"env"(?=: \{\s*")/g, () => '"environment"')
  }
  if (host === 'claude-code') replace(/"type": "http",\s*(?="url": "[^"]*\/mcp")/g, () => '')
  if (host && host !== 'cursor') {
    replace(
      /"command": "(npx|uvx)",\s+"args": \["(-y)", "([\w@/.-]+)"\]/g,
      (m) => `"command": "${m.slice(1).join(' ')}"`,
    )
  }
  return [...syntax, ...faults.flatMap((fault) => Array(Math.ceil(syntax.length / faults.length)).fill(fault))]
}

function holdsForPlantedFaults(filenames: string[], numRuns: number) {
  const samples = filenames.map((filename) => {
    const saved = readFileSync(filename, 'utf8')
    const text = fixed(saved, { filename })
    const [before, after] = [saved, text].map((one) => lint({ text: one, filename }).findings.map(({ code }) => code))
    expect(before, filename).toEqual(expect.arrayContaining(after))
    return { filename, text, faults: faultsOf(text, lint({ text, filename }).host) }
  })
  const usable = samples.filter(({ faults }) => faults.length > 0)
  const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 4 })
  const property = fc.property(fc.constantFrom(...usable), picks, ({ filename, text, faults }, indices) => {
    const spoiled = applyFixes(
      text,
      indices.map((index) => ({ edits: faults[index % faults.length] })),
    ).text
    expect(
      lint({ text: spoiled, filename }).findings.some(({ edits }) => edits),
      spoiled,
    ).toBe(true)
    // The original has no fix left and its own findings, so a second run does nothing, and none is added.
    expect(fixed(spoiled, { filename })).toBe(text)
  })
  fc.assert(property, { seed: 16, numRuns })
}

it('restores the example manifest byte for byte, whatever faults are planted', () => {
  holdsForPlantedFaults([join(ROOT, 'examples/server.json')], 50)
})

describe.skipIf(!hasCorpus())('faults planted in the corpus', () => {
  it.each(['client-config', 'server-json'])(
    'are all removed from %s, and nothing else changes',
    (folder) => {
      const files = readdirSync(join(CORPUS, folder), { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      )
      holdsForPlantedFaults(
        files.map(({ parentPath, name }) => join(parentPath, name)),
        400,
      )
    },
    60_000,
  )
})
