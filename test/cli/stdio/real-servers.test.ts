import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { runCli, scratchFolder } from '../../support/cli.ts'
import { ROOT } from '../../support/needs.ts'
import { findMcpPython } from '../../support/python.ts'
import { isRunning, nodeServer, SERVERS } from './support.ts'

vi.setConfig({ testTimeout: 240_000 })

const published = (name: string, ...args: string[]) => [
  process.execPath,
  join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
  ...args,
]

/** Notes the process's id and copies its input, and then becomes the server. */
const WATCHER = 'echo $$ >>pids; exec "$@" < <(tee -a requests)'

async function expectSound(command: string[], era: string) {
  const cwd = scratchFolder()
  const env = { MEMORY_FILE_PATH: join(cwd, 'memory.jsonl'), CALLED_FILE: join(cwd, 'called') }
  async function run(...args: string[]) {
    const words = [...args, '--timeout', '60000', '--format', 'json', '--', 'bash', '-c', WATCHER, 'bash', ...command]
    const { code, stdout, stderr } = await runCli(words, { cwd, env })
    expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: '' })
    return JSON.parse(stdout)
  }

  const report = await run('validate')
  expect(report).toMatchObject({ state: 'up', protocol: { transport: 'stdio', era }, coverage: { probed: [] } })
  expect(report.findings.filter(({ code, severity }) => severity !== 'info' && !code.startsWith('tool/'))).toEqual([])
  expect(Object.values(report.coverage.complete)).not.toContain(false)
  const { results } = await run('compliance', '--suite', 'full')
  expect(results.filter(({ status, excuse }) => status !== 'pass' && excuse !== 'sdk-default')).toEqual([])
  writeFileSync(join(cwd, 'pinned.json'), JSON.stringify(report))
  const comparison = await run('compare', 'pinned.json')
  expect(comparison.changes).toEqual([])
  expect(comparison.findings.filter(({ severity }) => severity !== 'info')).toEqual([])

  const called = readFileSync(join(cwd, 'requests'), 'utf8').match(/(?<="tools\/call".*"name":")(?!mcp-lookout)[^"]+/g)
  expect([...new Set(called)]).toEqual(['mcp_lookout_no_such_name'])
  expect(readFileSync(join(cwd, 'pids'), 'utf8').trim().split('\n').map(Number).filter(isRunning)).toEqual([])
}

describe('validate, compliance and compare find no fault, call no tool and leave no process', () => {
  it.each([
    ['the memory server', published('memory'), 'legacy'],
    ['the filesystem server', published('filesystem', '.'), 'legacy'],
    ['SDK 1', nodeServer('sdk1.ts'), 'legacy'],
    ['SDK 2', nodeServer('sdk2.ts', 'serve'), 'dual'],
    ['SDK 2, modern only', nodeServer('sdk2.ts', 'reject'), 'modern'],
  ])('on %s', (_name, command, era) => expectSound(command, era))

  const python = findMcpPython()
  it.skipIf(!python)('on the Python SDK', () => expectSound([python, join(SERVERS, 'sdk.py')], 'legacy'))
})
