// A server of both eras on SDK 2, behind a filter that its arguments make picky. It notes each start in STARTS_FILE.
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { PassThrough } from 'node:stream'
import { McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'

const has = (quirk: string) => process.argv.includes(quirk)
const { STARTS_FILE } = process.env
const send = (message: object) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))

appendFileSync(STARTS_FILE, `${process.pid}\n`)
if (has('locks')) {
  const lock = `${STARTS_FILE}.lock`
  if (existsSync(lock)) {
    console.log('Another copy is running.')
    process.exit(1)
  }
  writeFileSync(lock, '')
  process.on('exit', () => rmSync(lock))
}

const input = new PassThrough()
let handshakes = 0
createInterface({ input: process.stdin })
  .on('close', () => input.end())
  .on('line', (line) => {
    const { id, method, params } = JSON.parse(line)
    const refuse = (message: string) => send({ id, error: { code: -32602, message } })
    if (method === 'initialize') {
      const isHost = 'elicitation' in params.capabilities
      const isRepeat = handshakes++ > 0
      if (isHost && has('dies-for-hosts')) process.exit(1)
      if (isHost && has('refuses-hosts')) return refuse('Unrecognized field "form"')
      if (isRepeat && has('refuses-repeats')) return refuse('Already initialized')
      if (isRepeat && has('logs-repeats')) console.log('Initialized again')
      if (isRepeat && has('shortens-repeats'))
        return send({ id, result: { protocolVersion: '2025-11-25', capabilities: {} } })
    }
    input.write(`${line}\n`)
  })

serveStdio(
  () => {
    const server = new McpServer({ name: 'books', version: '1.0.0' })
    const settings = { description: 'Lists the books on loan.', annotations: { readOnlyHint: true } }
    server.registerTool('list_loans', settings, () => ({ content: [] }))
    return server
  },
  { transport: new StdioServerTransport(input) },
)
