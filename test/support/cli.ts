import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { built } from './built.ts'

const folders: string[] = []
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true })
})

/** A folder that is removed after the test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-lookout-'))
  folders.push(folder)
  return folder
}

/** The path of a CLI freshly built from the source. */
export const builtCli = () => built('cli.js')

interface RunOptions {
  input?: string | Uint8Array
  cwd?: string
  env?: Record<string, string>
}

export function run(command: string, args: string[], { input = '', cwd, env }: RunOptions = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    const child = spawn(command, args, { cwd, env: { ...process.env, ...env } })
    const output = { stdout: '', stderr: '' }
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text
      })
    }
    child.on('error', reject).on('close', (code) => resolve({ code, ...output }))
    child.stdin.on('error', () => {}).end(input)
  })
}

export function runCli(args: string[], options?: RunOptions) {
  return run(process.execPath, [builtCli(), ...args], options)
}
