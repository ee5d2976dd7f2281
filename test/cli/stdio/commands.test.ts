import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { runCli, scratchFolder } from '../../support/cli.ts'
import { planted } from './support.ts'

vi.setConfig({ testTimeout: 90_000 })

const cwd = scratchFolder()
const [command, ...args] = planted()
writeFileSync(join(cwd, 'c.json'), JSON.stringify({ mcpServers: { books: { command, args: [...args, '${FAULT}'] } } }))
writeFileSync(join(cwd, 'dump'), '{"tools":[]}')
const cli = (...words: string[]) => runCli(words, { cwd })

describe('a stdio server on the command line', () => {
  it('is compared with its pinned report, prompts and instructions included', async () => {
    expect((await cli('validate', '--format', 'json', '--out', 'pinned.json', '--', ...planted())).code).toBe(0)
    const { code, stdout } = await cli('compare', 'pinned.json', '--format', 'json', '--', ...planted('drops-prompts'))
    const kinds = JSON.parse(stdout).changes.map(({ kind }) => kind)
    expect([code, kinds.join(' ')]).toEqual([1, expect.stringMatching(/(?=.*prompt)(?=.*instructions)/)])
    expect((await cli('compare', 'pinned.json', '--from', 'c.json')).stdout).toContain('No changes.')
  })

  it('is started from a config, with its variables expanded', async () => {
    const { code, stdout } = await cli('validate', '--from', 'c.json', '--env', 'FAULT=bad-resources')
    expect([code, stdout]).toEqual([1, expect.stringMatching(/FAIL {2}stdio:node.*compliance\/result_shape/s)])
  })

  it.each([
    [['no-such-program-here'], /there is no program/],
    [['sh', '-c', 'echo No shelf >&2; exit 3'], /exited with code 3 .*No shelf/],
  ])('is down when %j ends before the rules are loaded', async (words, cause) => {
    const { code, stdout } = await cli('validate', '--format', 'json', '--', ...words)
    const findings = [{ code: 'CON-201', message: expect.stringMatching(cause) }]
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { state: 'down', findings }])
  })

  it('is not mistaken for a file after --', async () => {
    expect((await cli('compare', 'dump', '--', 'dump')).stdout).toContain('No changes.')
    expect((await cli('compare', '--', 'dump', 'dump')).stdout).toContain('No changes.')
  })

  it.each([
    [['validate'], 'Give the URL'],
    [['validate', 'touch'], 'VAL-204'],
    [['validate', 'touch', 'ran'], 'Give one server'],
    [['validate', 'http://127.0.0.1:9', '--', 'touch', 'ran'], 'Give one server'],
    [['validate', 'http://127.0.0.1:9', '--env', 'A=b'], 'need a command'],
    [['validate', '-H', 'A: b', '--', 'touch', 'ran'], 'from its environment'],
    [['validate', '--target', 'nobody', '--', 'touch', 'ran'], 'nobody'],
    [['compliance', '--from', 'c.json', '--', 'touch', 'ran'], 'not both'],
    [['compare', 'dump'], 'Give two sides'],
    [['compare', 'missing.json', '--', 'touch', 'ran'], 'no such file'],
  ])('refuses %j, and starts nothing', async (words, message) => {
    expect(await cli(...words)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
    expect(existsSync(join(cwd, 'ran'))).toBe(false)
  })
})
