import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { runCli, scratchFolder } from '../support/cli.ts'

const BROKEN = '{\r\n  "mcpServers": {\r\n    "café": {\r\n      “command”: "npx a -p hunter2",\r\n    }\r\n  }\r\n}'
const MENDED =
  '{\r\n  "mcpServers": {\r\n    "café": {\r\n      "command": "npx",\r\n      "args": ["a", "-p", "hunter2"]\r\n    }\r\n  }\r\n}'

function project(files: Record<string, string | Buffer>) {
  const cwd = scratchFolder()
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content)
  return { cwd, at: (name: string) => join(cwd, name), lookout: (line: string) => runCli(line.split(' '), { cwd }) }
}

it('keeps the encoding, line ends, mode and link of each file, and does nothing the second time', async () => {
  const encoders = {
    plain: (text: string) => Buffer.from(text),
    marked: (text: string) => Buffer.from(`\uFEFF${text}`),
    little: (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    big: (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  }
  const entries = Object.entries(encoders)
  const { cwd, at, lookout } = project(Object.fromEntries(entries.map(([name, encode]) => [name, encode(BROKEN)])))
  chmodSync(at('plain'), 0o640)
  symlinkSync('plain', at('link'))
  const line = 'lint --fix --host claude-code link marked little big'
  expect(await lookout(line)).toMatchObject({ code: 0, stderr: expect.stringContaining('Fixed 3 findings in link.') })
  for (const [name, encode] of entries) expect(readFileSync(at(name)), name).toEqual(encode(MENDED))
  const { mode, ino } = statSync(at('plain'))
  expect([mode & 0o777, lstatSync(at('link')).isSymbolicLink(), readdirSync(cwd).length]).toEqual([0o640, true, 5])
  expect((await lookout(line)).stderr).toBe('')
  expect(statSync(at('plain')).ino).toBe(ino)
})

it('shows a masked diff with --dry-run, and writes nothing', async () => {
  const { at, lookout } = project({ '.mcp.json': BROKEN })
  const { code, stdout } = await lookout('lint --fix --dry-run .mcp.json')
  expect(stdout).toContain('-      “command”: "npx *** *** ***",\n+      "command": "npx",\n+      "args": ["***", ')
  expect(stdout).not.toContain('hunter2')
  expect([code, readFileSync(at('.mcp.json'), 'utf8')]).toEqual([1, BROKEN])
  const json = await lookout('lint --fix --dry-run .mcp.json --format json')
  expect(JSON.parse(json.stdout).findings[0].edits).toHaveLength(2)
})

it('leaves a file whose bytes it could not write again', async () => {
  const bytes = Buffer.from('{"mcpServers": {"café": {"command": "a",}}}', 'latin1')
  const { at, lookout } = project({ '.mcp.json': bytes })
  expect(await lookout('lint --fix .mcp.json')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('neither UTF-8'),
  })
  expect(readFileSync(at('.mcp.json'))).toEqual(bytes)
})

it.each([
  ['lint --dry-run a.json', 'give both'],
  ['lint --fix -', 'standard input'],
])('refuses %s', async (line, words) => {
  expect(await project({}).lookout(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) })
})
