import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from '../support/needs.ts'
import { deadUrl, listen } from './listen.ts'

const MODULES = join(ROOT, 'node_modules')
const GO_PACKAGE = 'kubernetes-mcp-server-linux-amd64'
const GO_SERVER = join(MODULES, GO_PACKAGE, 'bin', GO_PACKAGE)

function handleOf(child: ChildProcess, url: string) {
  const exited = once(child, 'exit')
  return {
    url,
    exited,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    async close() {
      child.kill('SIGKILL')
      await exited
    },
  }
}

/** The real mcp-handler 1.1.0, in a process of its own, which a body that is not JSON ends. */
export async function mcpHandlerServer() {
  const script = join(MODULES, 'mcp-lookout-test-peers/mcp-handler.cjs')
  const child = spawn(process.execPath, [script], { env: {}, stdio: ['ignore', 'pipe', 'ignore'] })
  const [port] = await once(child.stdout, 'data')
  return handleOf(child, `http://127.0.0.1:${Number(port)}/mcp`)
}

/** For `describe.skipIf(!hasGoServer())`. npm installs the binary on Linux x64 only. */
export function hasGoServer() {
  if (existsSync(GO_SERVER)) return true
  if (process.env.REQUIRE_TEST_PROGRAMS) throw new Error(`${GO_PACKAGE} is not installed`)
  process.stderr.write(`SKIPPED: a suite that needs ${GO_PACKAGE}, which npm installs on Linux x64 only\n`)
  return false
}

/** kubernetes-mcp-server, which is built on the Go SDK. Its only cluster is a stand-in on loopback that has nothing. */
export async function goServer(...flags: string[]) {
  const cluster = await listen((_, response) => response.writeHead(404).end())
  const home = await mkdtemp(join(tmpdir(), 'go-peer-'))
  const kubeconfig = join(home, 'kubeconfig')
  await writeFile(
    kubeconfig,
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'empty',
      clusters: [{ name: 'empty', cluster: { server: cluster.origin } }],
      contexts: [{ name: 'empty', context: { cluster: 'empty' } }],
    }),
  )
  const url = await deadUrl()
  const where = ['--bind-address', '127.0.0.1', '--port', new URL(url).port]
  const what = ['--cluster-provider', 'kubeconfig', '--kubeconfig', kubeconfig, '--read-only']
  const child = spawn(GO_SERVER, [...where, ...what, ...flags], { env: { HOME: home }, stdio: 'ignore' })
  const server = handleOf(child, url)
  const answers = () => fetch(new URL('/healthz', url)).then(Boolean, () => false)
  while (server.isRunning() && !(await answers())) await sleep(50)
  return {
    ...server,
    async close() {
      await Promise.all([server.close(), cluster.close()])
      await rm(home, { recursive: true })
    },
  }
}
