import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { runCli, scratchFolder } from '../../support/cli.ts'

export const http = (url: string, more = {}) => ({ type: 'http', url, ...more })

/** A project folder with these files, and `check` to run in it. */
export function project(files: Record<string, unknown>, variables: Record<string, string> = {}) {
  const cwd = scratchFolder()
  const env = { XDG_CONFIG_HOME: scratchFolder(), ...variables }
  function write(name: string, content: unknown) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2))
  }
  for (const [name, content] of Object.entries(files)) write(name, content)
  const check = (...args: string[]) => runCli(['check', ...args], { cwd, env })
  async function json(...args: string[]) {
    const { code, stdout, stderr } = await check(...args, '--format', 'json')
    if (!stdout) throw new Error(stderr)
    const result = JSON.parse(stdout)
    return { code, stdout, ...result, by: Object.fromEntries(result.servers.map((server) => [server.name, server])) }
  }
  return { cwd, env, write, check, json, read: (name: string) => readFileSync(join(cwd, name), 'utf8') }
}
