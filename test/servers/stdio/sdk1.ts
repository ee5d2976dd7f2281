import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'

const server = new McpServer({ name: 'books', version: '1.0.0' })
const settings = { description: 'Lists the branches of the library.', annotations: { readOnlyHint: true } }
server.registerTool('branches.list', settings, () => ({ content: [] }))
await server.connect(new StdioServerTransport())
