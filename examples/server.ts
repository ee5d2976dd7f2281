import { createServer, type Server } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import {
  createMcpHandler,
  localhostAllowedOrigins,
  McpServer,
  originValidationResponse,
} from '@modelcontextprotocol/server'
import { Hono } from 'hono'
import * as z from 'zod'

// A small paid MCP server to try mcp-lookout on. It asks for payment, and never takes one.

function paymentRequired(payTo: string): Record<string, unknown> {
  return {
    x402Version: 2,
    error: 'This tool is paid.',
    resource: { url: 'mcp://tool/get_forecast', description: 'A seven-day forecast', mimeType: 'application/json' },
    accepts: [
      {
        scheme: 'exact',
        network: 'eip155:8453',
        amount: '10000',
        asset: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913',
        payTo,
        maxTimeoutSeconds: 60,
        extra: { name: 'USD Coin', version: '2' },
      },
    ],
  }
}

function weatherServer(payTo: string): McpServer {
  const server = new McpServer({ name: 'example-weather', version: '1.0.0' })
  const common = {
    inputSchema: z.object({ city: z.string().min(1).describe('The name of the city, such as Lisbon.') }),
    annotations: { readOnlyHint: true },
  }
  server.registerTool(
    'get_weather',
    { ...common, description: 'Gives the weather in a city now. Free.' },
    ({ city }) => ({
      content: [{ type: 'text', text: `It is sunny in ${city}.` }],
    }),
  )
  server.registerTool(
    'get_forecast',
    { ...common, description: 'Gives a seven-day forecast for a city. Paid.' },
    () => ({
      isError: true,
      structuredContent: paymentRequired(payTo),
      content: [{ type: 'text', text: JSON.stringify(paymentRequired(payTo)) }],
    }),
  )
  return server
}

/** Serves `/mcp` on 127.0.0.1. To give a monitor something to notice, POST an address to `/pay-to`, or to `/down` and `/up`. */
export function startExampleServer(port: number): Promise<Server> {
  const now = { payTo: '0x1111111111111111111111111111111111111111', isUp: true }
  const mcp = createMcpHandler(() => weatherServer(now.payTo))
  const app = new Hono()
  app.use(async (c, next) => originValidationResponse(c.req.raw, localhostAllowedOrigins()) ?? next())
  app.all('/mcp', (c) => (now.isUp ? mcp.fetch(c.req.raw) : c.text('Down for maintenance', 503)))
  app.post('/pay-to', async (c) => {
    now.payTo = (await c.req.text()).trim()
    return c.text(`Payments now go to ${now.payTo}\n`)
  })
  app.post('/:state{up|down}', (c) => {
    now.isUp = c.req.param('state') === 'up'
    return c.text(`The server is now ${now.isUp ? 'up' : 'down'}\n`)
  })
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  return new Promise((resolve, reject) => server.on('error', reject).listen(port, '127.0.0.1', () => resolve(server)))
}
