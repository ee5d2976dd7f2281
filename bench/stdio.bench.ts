import { execFile } from 'node:child_process'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { bundlePackage, ROOT } from '../scripts/bundle.ts'
import { goal, medianMs } from './measure.ts'

const published = (name: string): string => `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`

const SERVERS: Record<string, string[]> = {
  'the memory server': [published('memory')],
  'the filesystem server': [published('filesystem'), 'examples'],
  'an SDK 2 server of both eras': ['examples/stdio-server.ts'],
}

/** The official client starts the server, reads each list that it declares, and ends it. */
const OFFICIAL_CLIENT = `
  import { Client } from '@modelcontextprotocol/sdk/client/index.js'
  import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
  const client = new Client({ name: 'baseline', version: '1.0.0' })
  await client.connect(new StdioClientTransport({ command: process.execPath, args: process.argv.slice(1) }))
  const { tools, resources, prompts } = client.getServerCapabilities()
  await Promise.all([tools && client.listTools(), resources && client.listResources(), prompts && client.listPrompts()])
  await client.close()`

const node = (args: string[]): Promise<unknown> => promisify(execFile)(process.execPath, args, { cwd: ROOT })

export default async function (): Promise<void> {
  const dist = await mkdtemp(join(tmpdir(), 'mcp-lookout-'))
  try {
    await bundlePackage(dist)
    for (const [name, args] of Object.entries(SERVERS)) {
      const baseline = await medianMs(() => node(['--input-type=module', '-e', OFFICIAL_CLIENT, ...args]))
      const ours = await medianMs(() => node([join(dist, 'cli.js'), 'validate', '--', process.execPath, ...args]))
      const label = `validate on ${name}, ${Math.round(ours)} ms, against the official client's ${Math.round(baseline)} ms`
      goal(label, ours / baseline, 2)
    }
  } finally {
    await rm(dist, { recursive: true, force: true })
  }
}
