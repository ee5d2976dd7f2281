import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'

const SCRIPT = join(import.meta.dirname, 'peers/python_server.py')

/** A server on the Python SDK or on FastMCP. With OAuth it takes "the-right-token", and the SDK's needs an issuer. */
export async function pythonServer(python: string, library: string, mode: string, issuer = '') {
  const child = spawn(python, [SCRIPT, library, mode, issuer], { stdio: ['ignore', 'pipe', 'pipe'] })
  let log = ''
  child.stderr.on('data', (chunk) => (log += chunk))
  const closed = once(child, 'close')
  const [port] = await Promise.race([once(child.stdout, 'data'), closed.then(() => [])])
  if (!port) throw new Error(`The Python server did not start:\n${log}`)
  return {
    url: `http://127.0.0.1:${Number(port)}/${mode === 'sse' ? 'sse' : 'mcp'}`,
    async close() {
      child.kill('SIGKILL')
      await closed
    },
  }
}
