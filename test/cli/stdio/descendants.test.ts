import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { validate } from '../../../cli/node.ts'
import { scratchFolder } from '../../support/cli.ts'
import { isRunning, planted } from './support.ts'

vi.setConfig({ testTimeout: 90_000 })

const NOTE_AND_SLEEP = "sh -c 'echo $$ >>pids; exec sleep 300' </dev/null >/dev/null 2>&1"
const UNTIL_NOTED = 'until [ -s pids ]; do sleep 0.02; done'

/** Validates a script, in which "$@" is a sound server. Gives the ids that it noted, and those of them that still run. */
async function validateScript(script: string, cwd = scratchFolder()) {
  await validate({ command: ['bash', '-c', script, 'bash', ...planted()], cwd })
  const pids = readFileSync(join(cwd, 'pids'), 'utf8').trim().split('\n').map(Number)
  const left = pids.filter(isRunning)
  for (const pid of left) process.kill(pid, 'SIGKILL')
  return { pids, left }
}

describe.skipIf(process.platform !== 'linux')('what a server started', () => {
  it.each([
    ['a daemon', `(setsid ${NOTE_AND_SLEEP} &); ${UNTIL_NOTED}; exec "$@"`],
    ['a daemon of a server that crashed', `setsid ${NOTE_AND_SLEEP} & ${UNTIL_NOTED}; exit 1`],
    ['a daemon that starts as the server ends', `"$@"; setsid ${NOTE_AND_SLEEP} & ${UNTIL_NOTED}`],
    ['an orphaned job with no environment', `(set -m; env -i ${NOTE_AND_SLEEP} &); ${UNTIL_NOTED}; exec "$@"`],
    ['a child with no environment', `env -i setsid ${NOTE_AND_SLEEP} & ${UNTIL_NOTED}; exec "$@"`],
  ])('is ended: %s', async (_what, script) => {
    const { pids, left } = await validateScript(script)
    expect([pids.length > 0, left]).toEqual([true, []])
  })

  it('gets time to clean up', async () => {
    const cwd = scratchFolder()
    const daemon = `bash -c 'trap "sleep 0.05; : >cleaned; exit" TERM; echo $$ >>pids; sleep 300 & wait'`
    await validateScript(`(setsid ${daemon} </dev/null >/dev/null 2>&1 &); ${UNTIL_NOTED}; exec "$@"`, cwd)
    expect(existsSync(join(cwd, 'cleaned'))).toBe(true)
  })

  it("is not what another program started with the server's environment", async () => {
    const cwd = scratchFolder()
    const script = `until [ -s handed ]; do sleep 0.02; done; (. ./handed; exec ${NOTE_AND_SLEEP}) & wait`
    const other = spawn('bash', ['-c', script], { cwd, stdio: 'ignore' })
    onTestFinished(() => void other.kill())
    await once(other, 'spawn')
    const { pids, left } = await validateScript(`export -p >draft; mv draft handed; ${UNTIL_NOTED}; exec "$@"`, cwd)
    expect([pids.length, left]).toEqual([1, pids])
  })
})
