import { type FakeConfig, paymentRequired, plain, tool } from '../../servers/fake.ts'

// The servers that release 0.1.0 watched when it stored test/fixtures/format-1/kv.json and redis.json.

const schemaOf = (name: string) => ({ type: 'object', properties: { [name]: { type: 'string', description: 'Any.' } } })

/** That release passed it. It called `get_rows`, and did not hold the result of `get_shelf` against its schema. */
export const books = (): Partial<FakeConfig> => ({
  tools: [
    tool('find_book'),
    tool('get_rows', { inputSchema: schemaOf('sql') }),
    tool('get_shelf', { outputSchema: schemaOf('shelf') }),
  ],
  paymentRequests: { find_book: paymentRequired(), get_rows: paymentRequired() },
})

/** It asks for a login, and its authorization server's metadata lacks what clients need. */
export const locked = (origin: () => string): Partial<FakeConfig> => ({
  bend({ path }) {
    const metadata = '/.well-known/oauth-protected-resource/mcp'
    if (path === '/mcp')
      return plain(401, '', { 'www-authenticate': `Bearer resource_metadata="${origin()}${metadata}"` })
    if (path === metadata) return plain(200, { resource: `${origin()}/mcp`, authorization_servers: [origin()] })
    if (path !== '/.well-known/oauth-authorization-server') return undefined
    const endpoints = { authorization_endpoint: `${origin()}/authorize`, token_endpoint: `${origin()}/token` }
    return plain(200, { issuer: origin(), ...endpoints, code_challenge_methods_supported: ['S256'] })
  },
})
