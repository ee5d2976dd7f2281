// Arguments: `serve` or `reject` for legacy clients, a delay of the start in milliseconds, and `talks` to plant a fault.
import { setTimeout } from 'node:timers/promises'
import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

const [legacy, delay = 0, talks] = process.argv.slice(2)
await setTimeout(Number(delay))
serveStdio(
  () => {
    const server = new McpServer({ name: 'books', version: '1.0.0' })
    const settings = { description: 'Lists the books on loan.', annotations: { readOnlyHint: true } }
    server.registerTool('list_loans', settings, () => ({ content: [] }))
    return server
  },
  { legacy: legacy === 'reject' ? 'reject' : 'serve' },
)
if (talks) {
  const log = { method: 'notifications/message', params: { level: 'info', data: 'Listing' } }
  process.stdin.prependListener('data', (chunk) => {
    if (!chunk.includes('tools/list')) return
    for (const message of [log, { id: 'a', method: 'ping' }])
      console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
  })
}
