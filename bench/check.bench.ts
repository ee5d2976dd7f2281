import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bundlePackage } from '../scripts/bundle.ts'
import { browse } from '../test/servers/issuer.ts'
import { startTeam, TEAM_KEY } from '../test/servers/team.ts'
import { goal } from './measure.ts'

const DELAY_MS = 100

export default async function (): Promise<void> {
  const cwd = await mkdtemp(join(tmpdir(), 'mcp-lookout-'))
  const team = await startTeam(DELAY_MS)
  async function run(...args: string[]): Promise<{ ms: number; output: string }> {
    const start = performance.now()
    const env = { ...process.env, TEAM_KEY, XDG_CONFIG_HOME: cwd }
    const child = spawn(process.execPath, [join(cwd, 'dist/cli.js'), ...args], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    let output = ''
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text
      if (args[0] === 'login' && text.startsWith('http')) void browse(text.split('\n')[0] as string)
    })
    await once(child, 'close')
    return { ms: performance.now() - start, output }
  }
  try {
    await bundlePackage(join(cwd, 'dist'))
    await writeFile(join(cwd, '.mcp.json'), JSON.stringify({ mcpServers: team.mcpServers }))
    for (const [name, { url }] of Object.entries(team.remotes))
      if (name.startsWith('oauth')) await run('login', '--no-browser', url)
    const [inTurn, ours] = [await run('check', '.mcp.json', '--jobs', '1'), await run('check', '.mcp.json')]
    if (ours.output !== inTurn.output || ours.output.match(/^\w+ +\w+ +up /gm)?.length !== 29) {
      throw new Error(`The runs did not both see 29 servers:\n${inTurn.output}\n${ours.output}`)
    }
    const times = `${Math.round(ours.ms)} ms against ${Math.round(inTurn.ms)} ms`
    goal(`check on 30 servers, as a percentage of checking them in turn (${times})`, (100 * ours.ms) / inTurn.ms, 25)
    console.log(`      It prints ${ours.output.trimEnd().split('\n').length} lines.`)
  } finally {
    await team.close()
    await rm(cwd, { recursive: true, force: true })
  }
}
