// Arguments: `serve` or `reject` for legacy clients, and a delay of the start in milliseconds.
import { setTimeout } from 'node:timers/promises'
import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

const [legacy, delay = 0] = process.argv.slice(2)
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
