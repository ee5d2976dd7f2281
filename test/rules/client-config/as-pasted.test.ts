import { describe, expect, it } from 'vitest'
import { applyEdits } from '../../../lib/base/edits.ts'
import { lint } from '../../../lib/index.ts'

const config = (server: object) => JSON.stringify({ mcpServers: { s: server } }, null, 2)
const found = (text: string, options = {}) =>
  lint({ text, ...options }).findings.map(({ code, pointer }) => `${code.split('/')[1]} ${pointer}`.trim())
const fixed = (text: string) => applyEdits(text, lint({ text }).findings[0].edits ?? [])

describe.each(['\u00a0', '\u202f', '\u3000'])('the space %j of a web page', (space) => {
  it.each([
    [{ command: 'npx -y books' }, 'command-has-arguments /mcpServers/s/command'],
    [{ command: 'npx -y', args: ['books'] }, 'command-has-arguments /mcpServers/s/command'],
    [{ command: 'npx', args: ['-y books'] }, 'joined-arguments /mcpServers/s/args'],
  ])('parts the words of %j as a plain one does', (server, finding) => {
    const text = config(server).replace(/(?<=npx|-y) /g, space)
    expect(found(text)).toEqual([finding])
    expect(JSON.parse(fixed(text)).mcpServers.s).toEqual({ command: 'npx', args: ['-y', 'books'] })
  })

  it('is no fault in a path', () => {
    expect(found(config({ command: `/opt/My${space}Tools/run`, args: [`/srv/10.00${space}AM`] }))).toEqual([])
  })

  it('is replaced by one fix where it indents, and stays in a string', () => {
    const text = config({ command: 'books', env: { TITLE: `My${space}Books` } })
    expect(fixed(text.replace(/^ +|(?<=:) /gm, ({ length }) => space.repeat(length)))).toBe(text)
  })
})

it('reports a no-break space that is written as an escape, and offers no half repair', () => {
  const text = '{"mcpServers": {"s": {"command": "npx\\u00a0-y books"}}}'
  expect(found(text)).toEqual(['command-has-arguments /mcpServers/s/command'])
  expect(fixed(text)).toBe(text)
})

describe("the projects of Claude Code's own file", () => {
  const file = (...servers: unknown[]) =>
    JSON.stringify({
      numStartups: 3,
      projects: Object.fromEntries(servers.map((mcpServers, index) => [`p${index}`, { allowedTools: [], mcpServers }])),
    })

  it.each([{ filename: '/home/ann/.claude.json' }, {}])('have their servers checked, with %j', (options) => {
    const text = file({}, { a: { command: 'npx -y books' } }, { b: { url: 'https://books.example/mcp' } })
    expect(lint({ text, ...options }).host).toBe('claude-code')
    expect(found(text, options)).toEqual([
      'command-has-arguments /projects/p1/mcpServers/a/command',
      expect.stringContaining('/projects/p2/mcpServers/b'),
    ])
    expect(found(file({ a: { command: 'books' } }, undefined), options)).toEqual([])
  })

  it('are not read for another host', () => {
    const { findings } = lint({ text: file({ a: { command: 'npx -y books' } }), host: 'zed' })
    expect(findings.map(({ message }) => message)).toEqual(['The file defines no MCP servers.'])
  })
})
