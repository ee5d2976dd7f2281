// The pieces from which the examples of these rules, and their other tests, build a server.json.

export const schema = (date: string): object => ({
  $schema: `https://static.modelcontextprotocol.io/schemas/${date}/server.schema.json`,
})

export const NPM = { registryType: 'npm', identifier: '@example/books', version: '1.4.0', transport: { type: 'stdio' } }
const REPOSITORY = { url: 'https://github.com/ExampleOrg/books', source: 'github' }
export const MANIFEST = {
  ...schema('2025-12-11'),
  name: 'io.github.ExampleOrg/books',
  description: 'Searches a library catalogue.',
  version: '1.4.0',
  packages: [NPM],
}
export const SHA = 'ab'.repeat(32)
export const META = 'io.modelcontextprotocol.registry/publisher-provided'
export const RELEASE = 'https://github.com/example/books/releases/download/v1'

export const pack = (fields: object): object => ({ packages: [{ ...NPM, ...fields }] })

export const oci = (fields: object = {}): object =>
  pack({ registryType: 'oci', identifier: 'example/books:1', version: undefined, ...fields })

export const mcpb = (fields: object = {}): object =>
  pack({ registryType: 'mcpb', identifier: `${RELEASE}/books.mcpb`, fileSha256: SHA, ...fields })

export const remote = (url: string, fields: object = {}): object => ({
  remotes: [{ type: 'streamable-http', url, ...fields }],
})

export const served = (url: string, fields: object = {}): object =>
  pack({ transport: { type: 'streamable-http', url }, ...fields })

export const argument = (fields: object): object =>
  pack({ packageArguments: [{ type: 'named', name: '--port', ...fields }] })

export const variable = (fields: object): object => pack({ environmentVariables: [{ name: 'BRANCH', ...fields }] })

export const repository = (fields: object): object => ({ repository: { ...REPOSITORY, ...fields } })
