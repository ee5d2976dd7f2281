import { examplesOf, type RuleExamples } from '../../model/rule-example.ts'
import {
  argument,
  MANIFEST,
  META,
  mcpb,
  NPM,
  oci,
  pack,
  RELEASE,
  remote,
  repository,
  schema,
  served,
  variable,
} from './example-parts.ts'

/** An example from the fields that differ from a sound manifest. One with remotes has no packages. */
const example = examplesOf<object>((change) => ({
  ...MANIFEST,
  ...('remotes' in change && { packages: undefined }),
  ...change,
}))

const many = (length: number): object => ({
  packages: Array.from({ length }, (_, at) => ({ ...NPM, identifier: `p${at}` })),
})
const PACKAGE = '/packages/0'
const REMOTE = 'https://books.example.com/mcp'
const TENANT = 'https://{tenant}.example.com'
const PYPI = pack({ registryType: 'pypi', identifier: 'books' })
const RENAMED = { name: 'io.github.ExampleOrg/library' }

const NPM_PROJECT = {
  'package.json': `{"name": "${NPM.identifier}", "version": "1.4.0", "mcpName": "${MANIFEST.name}"}`,
}
const PYTHON_PROJECT = {
  'pyproject.toml': '[project]\nname = "books"\nreadme = "README.md"',
  'README.md': `# Books\n<!-- mcp-name: ${MANIFEST.name} -->`,
}

// biome-ignore format: one example a line
export const SERVER_JSON_EXAMPLES: RuleExamples = {
  'server-json/schema': example('/version', { version: 1.4 }, {}),
  'server-json/schema-url': example('/$schema', { $schema: undefined }, {}),
  'server-json/schema-outdated': example('/$schema', schema('2025-10-17'), {}),
  'server-json/field-outdated': example(`${PACKAGE}/runtime_hint`, pack({ runtime_hint: 'npx' }), pack({ runtimeHint: 'npx' })),
  'server-json/known-keys': example('/websiteURL', { websiteURL: 'https://example.com' }, { websiteUrl: 'https://example.com' }),
  'server-json/description-length': example('/description', { description: 'Searches a library catalogue by title, author, subject or year, and says where each copy can be found.' }, {}),
  'server-json/title': example('/title', { title: '' }, { title: 'Books' }),
  'server-json/name-reverse-dns': example('/name', { name: 'books' }, {}),
  'server-json/namespace-case': example('/name', { name: 'io.github.exampleorg/books', ...repository({}) }, repository({})),
  'server-json/mcp-name': example('/name', RENAMED, {}, { beside: NPM_PROJECT }),
  'server-json/readme-name': example('/name', { ...PYPI, ...RENAMED }, PYPI, { beside: PYTHON_PROJECT }),
  'server-json/version-semver': example(`${PACKAGE}/version`, pack({ version: 'latest' }), {}, { severity: 'error' }),
  'server-json/version-matches-package': example(`${PACKAGE}/version`, pack({ version: '1.3.0' }), {}),
  'server-json/packages-or-remotes': example('', { packages: [] }, remote(REMOTE)),
  'server-json/repository': example('/repository/url', repository({ url: 'https://github.com/ExampleOrg/books/tree/main' }), repository({})),
  'server-json/registry-type-enum': example(`${PACKAGE}/registryType`, oci({ registryType: 'docker' }), oci()),
  'server-json/registry-host': example(`${PACKAGE}/registryBaseUrl`, pack({ registryBaseUrl: 'https://npm.example.com' }), {}),
  'server-json/identifier': example(`${PACKAGE}/identifier`, pack({ identifier: 'books --stdio' }), {}),
  'server-json/package-version-required': example(`${PACKAGE}/version`, pack({ version: undefined }), {}),
  'server-json/package-forbidden-field': example(`${PACKAGE}/version`, oci({ version: '1.4.0' }), oci()),
  'server-json/package-count': example('/packages', many(17), many(16)),
  'server-json/mcpb-sha': example(`${PACKAGE}/fileSha256`, mcpb({ fileSha256: undefined }), mcpb()),
  'server-json/mcpb-url': example(`${PACKAGE}/identifier`, mcpb({ identifier: `${RELEASE}/books.zip` }), mcpb({ identifier: `${RELEASE}/books-MCP.zip` })),
  'server-json/transport-type-enum': example(`${PACKAGE}/transport/type`, pack({ transport: { type: 'http', url: 'http://localhost' } }), served('http://localhost')),
  'server-json/transport-url': example('/remotes/0/url', remote('books.example.com/mcp'), remote(REMOTE)),
  'server-json/url-variables': example('/remotes/0/url', remote(TENANT), remote(TENANT, { variables: { tenant: {} } })),
  'server-json/remote-localhost': example('/remotes/0/url', remote('https://localhost/mcp'), remote(REMOTE)),
  'server-json/url-https': example('/websiteUrl', { websiteUrl: 'http://example.com' }, { websiteUrl: 'https://example.com' }, { severity: 'error' }),
  'server-json/arg-named-requires-name': example(`${PACKAGE}/packageArguments/0/name`, argument({ name: undefined }), argument({})),
  'server-json/arg-named-format': example(`${PACKAGE}/packageArguments/0/name`, argument({ name: '--port 8080' }), argument({ value: '8080' })),
  'server-json/env-secret-flag': example(`${PACKAGE}/environmentVariables/0`, variable({ name: 'API_KEY' }), variable({ name: 'API_KEY', isSecret: true })),
  'server-json/meta-keys': example('/_meta/com.example', { _meta: { 'com.example': {} } }, { _meta: { [META]: {} } }),
  'server-json/meta-size': example(`/_meta/${META.replace('/', '~1')}`, { _meta: { [META]: { a: 'é'.repeat(2045) } } }, { _meta: { [META]: { a: 'é'.repeat(2044) } } }),
}
