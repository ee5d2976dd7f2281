export function tool(name = 'find_books', more = {}) {
  return {
    name,
    description: 'Searches the library catalogue and returns matching books.',
    inputSchema: { type: 'object', properties: { title: { type: 'string', description: 'Words of the title.' } } },
    ...more,
  }
}

export const MANIFEST = {
  $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
  name: 'io.github.example/books',
  description: 'Searches a library catalogue.',
  version: '1.4.0',
  packages: [{ registryType: 'npm', identifier: 'books-mcp', version: '1.4.0', transport: { type: 'stdio' } }],
}

export const CONFIG = { mcpServers: { books: { command: 'node', args: ['server.js'] } } }

export function paymentRequired(amount = '20000') {
  return {
    x402Version: 2,
    resource: { url: 'mcp://tool/find_books' },
    accepts: [
      {
        scheme: 'exact',
        network: 'eip155:8453',
        amount,
        asset: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913',
        payTo: '0xa4279eae47aaa7417da62434795a011ccb0ec870',
        maxTimeoutSeconds: 120,
        extra: { name: 'USD Coin', version: '2' },
      },
    ],
  }
}

export function pretty(value) {
  return JSON.stringify(value, null, 2)
}

/** The text from a finding's line and column on. */
export function textAt(text, { line, column }) {
  return text
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    [line - 1].slice(column - 1)
}

/** A result's errors and warnings, one line each. */
export function alarmsOf({ findings }) {
  return findings
    .filter(({ severity }) => severity !== 'info')
    .map(({ severity, code, pointer }) => `${severity} ${code} ${pointer}`)
}
