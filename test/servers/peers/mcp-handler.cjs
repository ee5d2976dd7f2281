// A server on mcp-handler 1.1.0, as its README builds one. It prints its port.
const { serve } = require('@hono/node-server')
const { createMcpHandler } = require('mcp-handler')

const fetch = createMcpHandler(
  (server) =>
    server.registerTool(
      'get_loan',
      { description: 'Gives the due date of the current loan.', inputSchema: {}, annotations: { readOnlyHint: true } },
      () => ({ content: [{ type: 'text', text: 'Due on 4 March.' }] }),
    ),
  { serverInfo: { name: 'library', version: '1.0.0' } },
  { disableSse: true },
)

serve({ fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => console.log(port))
