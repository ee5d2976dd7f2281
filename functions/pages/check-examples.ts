import type { McpHost } from '../../lib/rules/client-config/hosts.ts'

/** A text for `/check` with a mistake that people really make, and the choices that show it. */
export interface Example {
  label: string
  text: string
  method?: string
  host?: McpHost
  targets?: string[]
}

const json = (value: unknown): string => JSON.stringify(value, null, 2)

const HIGRESS = `server:
  name: weather
tools:
  - name: get_weather
    description: Gives the weather in a city now.
    args:
      - name: city
        description: The name of the city.
        type: string
        required: true
    requestTemplate:
      url: "https://api.example.com/weather?city={{ .args.city }"
      method: GET
`

export const EXAMPLES: readonly Example[] = [
  {
    label: 'Message',
    method: 'tools/call',
    text: json({ jsonrpc: '2.0', id: 7, result: { content: [{ type: 'text', value: 'Sunny' }], isError: 'false' } }),
  },
  {
    label: 'Tool',
    targets: ['anthropic', 'openai'],
    text: json({
      name: 'weather.forecast',
      description: 'Gives a seven-day forecast for a city.',
      inputSchema: {
        type: 'object',
        properties: { city: { type: 'string', description: 'The name of the city.' } },
        required: ['city', 'country'],
      },
      annotations: { readOnlyHint: true },
    }),
  },
  {
    label: 'server.json',
    text: json({
      $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
      name: 'com.example/weather',
      description: 'Weather and forecasts for any city.',
      version: '1.2.0',
      packages: [
        { registryType: 'npm', identifier: '@example/weather', version: '^1.2.0', transport: { type: 'stdio' } },
      ],
    }),
  },
  {
    label: 'Client config',
    host: 'claude-code',
    text: json({ mcpServers: { weather: { url: 'https://example.com/mcp' } } }),
  },
  {
    label: 'x402 payment request',
    text: json({
      x402Version: 2,
      resource: { url: 'mcp://tool/get_forecast' },
      accepts: [
        {
          scheme: 'exact',
          network: 'eip155:8453',
          amount: '10000',
          asset: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913',
          payTo: '0x1111111111111111111111111111111111111111',
          maxTimeoutSeconds: 60,
          extra: { name: 'USDC', version: '2' },
        },
      ],
    }),
  },
  { label: 'Higress', text: HIGRESS },
]
