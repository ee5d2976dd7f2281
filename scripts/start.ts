import { mkdtemp, rm } from 'node:fs/promises'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Command, InvalidArgumentError } from 'commander'
import { localVariables, outboundRule } from '../cli/local/variables.ts'
import { startLocalWorker } from '../cli/local/worker.ts'
import { startExampleServer } from '../examples/server.ts'
import { bundleWorker } from './bundle.ts'

function numberBetween(least: number, most: number): (text: string) => number {
  return (text) => {
    if (text.trim() && Number(text) >= least && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(`It must be a number from ${least} to ${most}.`)
  }
}

const flags = new Command('npm start --')
  .description('Runs the Worker bundle under Miniflare on 127.0.0.1.')
  .option('--port <port>', 'the port to listen on', numberBetween(0, 65535), 8787)
  .option('--example-port <port>', "the example MCP server's port", numberBetween(0, 65535), 8788)
  .option('--no-example', 'leave the example MCP server out')
  .option('--data <folder>', 'where monitors and generated secrets are kept', '.data')
  .option('--tick <seconds>', 'how often the cron trigger fires', numberBetween(0.1, 86400), 60)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ port: number; examplePort: number; example: boolean; data: string; tick: number }>()

function giveUp(reason: string): never {
  console.error(`mcp-lookout cannot start: ${reason}`)
  process.exit(2)
}

const dataFolder = resolve(flags.data)
const { variables, adminTokenFile, adminTokenIsNew } = await localVariables(dataFolder, process.env).catch(
  (error: NodeJS.ErrnoException) => giveUp(`the data folder ${dataFolder} cannot be used (${error.code}).`),
)

/** Undefined if its port is taken, or is meant for the instance. */
async function startExample(): Promise<string | undefined> {
  if (flags.examplePort !== 0 && flags.examplePort === flags.port) return undefined
  const server = await startExampleServer(flags.examplePort).catch(() => undefined)
  return server && `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`
}

const exampleEndpoint = flags.example ? await startExample() : undefined

const buildFolder = await mkdtemp(join(tmpdir(), 'mcp-lookout-'))
const bundle = join(buildFolder, 'worker.js')
await bundleWorker(bundle)
const worker = await startLocalWorker({
  bundle,
  variables: { EXAMPLE_ENDPOINT: exampleEndpoint ?? '', ...variables },
  port: flags.port,
  kvFolder: join(dataFolder, 'kv'),
  mayReach: outboundRule(variables),
})
  .finally(() => rm(buildFolder, { recursive: true }))
  .catch((error: Error) =>
    giveUp(/address.*in use/i.test(error.message) ? `port ${flags.port} is in use. Try --port.` : error.message),
  )

const health = await fetch(`${worker.url}/healthz`)
if (!health.ok) {
  const { detail } = (await health.json()) as { detail: string }
  await worker.stop()
  giveUp(detail)
}

// Ticks may overlap, as they do when deployed, so that one slow server holds up no other.
setInterval(() => {
  worker.tick().catch((error: Error) => console.error(`The cron trigger failed: ${error.message}`))
}, flags.tick * 1000)

const lines = [`mcp-lookout is running at ${worker.url}`]
if (exampleEndpoint) lines.push(`An example MCP server is at ${exampleEndpoint}`)
else if (flags.example)
  lines.push(`Port ${flags.examplePort} is in use, so the example MCP server was not started. Try --example-port.`)
console.log(lines.join('\n'))
if (adminTokenIsNew) console.log(`Admin token: ${variables.ADMIN_TOKEN} (kept in ${adminTokenFile})`)
else if (adminTokenFile) console.log(`The admin token is in ${adminTokenFile}`)
