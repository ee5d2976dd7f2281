import { describe, expect, it } from 'vitest'
import { toFinding } from '../../../lib/model/finish.ts'
import {
  argument,
  MANIFEST,
  mcpb,
  NPM,
  oci,
  pack,
  remote,
  repository,
  SHA,
  schema,
  served,
  variable,
} from '../../../lib/rules/server-json/example-parts.ts'
import { checkServerJson, looksLikeServerJson } from '../../../lib/rules/server-json/index.ts'

const BASE = { ...MANIFEST, ...repository({}) }

function findings(change: object, packageJson?: object) {
  return checkServerJson(JSON.parse(JSON.stringify({ ...BASE, ...change })), packageJson)
    .map((problem) => toFinding(problem))
    .map(({ severity, code, pointer }) => `${severity} ${code.replace('server-json/', '')} ${pointer}`.trim())
}

/** The one finding, a change that raises it, and a near miss that raises nothing. */
type Case = [finding: string, raises: object, nearMiss: object]

/** The cases beyond each rule's example. */
const CASES: Case[] = [
  ['error schema /packages/0/transport', pack({ transport: undefined }), {}],
  ['error schema /packages/0/environmentVariables/0/default', variable({ default: 8 }), variable({ default: '8' })],
  [
    'error schema /packages/0/packageArguments/0',
    argument({ type: 'positional' }),
    argument({ type: 'positional', valueHint: 'dir' }),
  ],
  ['error schema-url /$schema', schema('2025-12-12'), {}],
  ['error field-outdated /packages/0/registry_type', pack({ registryType: undefined, registry_type: 'npm' }), {}],
  ['warning field-outdated /status', { status: 'active' }, {}],
  [
    'warning known-keys /packages/0/environmentVariables/0/required',
    variable({ required: true }),
    variable({ isRequired: true }),
  ],
  ['info known-keys /constructor', { constructor: 'MIT' }, {}],
  ['error description-length /description', { description: 'a'.repeat(101) }, { description: '📚'.repeat(100) }],
  ['error title /title', { title: '  ' }, { title: 'B' }],
  ...['books', 'a.b/c/d', 'com.example/b', 'com.example/books-', '.example/books', 'com_x.y/books'].map(
    (name): Case => ['error name-reverse-dns /name', { name }, { name: 'com.Example/B_2' }],
  ),
  ['info name-reverse-dns /name', { name: 'example/books' }, {}],
  ['warning namespace-case /name', { name: 'io.github.exampleorg/books' }, { name: 'io.github.other/books' }],
  ...['latest', '^1.2', '~1.2.3', '>=1', '1.x', '1.2.*', '1 - 2', '1 || 2'].map(
    (version): Case => ['error version-semver /packages/0/version', pack({ version }), {}],
  ),
  ['error version-semver /version', { version: 'latest' }, { version: '2.0.0-next.x+5', ...oci() }],
  ['warning version-semver /version', { version: '2025.1', ...oci() }, {}],
  ...['$VERSION', '${VERSION}', '{{ version }}', '__VERSION__'].map(
    (version): Case => ['info version-semver /version', { version }, oci({ identifier: `example/books:${version}` })],
  ),
  [
    'info version-matches-package /packages/0/version',
    pack({ registryType: 'pypi', identifier: 'books', version: '1.4rc1' }),
    {},
  ],
  ['warning packages-or-remotes', { packages: [], websiteUrl: 'https://example.com/install' }, {}],
  ['error repository /repository/source', repository({ source: 'forge' }), { repository: undefined }],
  [
    'error repository /repository/url',
    repository({ source: 'gitlab' }),
    repository({ url: 'https://github.com/a/b.git' }),
  ],
  ...['/src', 'src/', 'a//b', './src', '../src', 'a\\b'].map(
    (subfolder): Case => [
      'error repository /repository/subfolder',
      repository({ subfolder }),
      repository({ subfolder: '.a/b.c' }),
    ],
  ),
  [
    'error registry-type-enum /packages/0/registryType',
    pack({ registryType: 'docker' }),
    pack({ registryType: 'cargo' }),
  ],
  ['warning registry-host /packages/0/identifier', oci({ identifier: 'images.example.com/books:1' }), oci()],
  ['error package-version-required /packages/0/version', pack({ version: undefined }), mcpb({ version: undefined })],
  [
    'error package-version-required /packages/0/version',
    pack({ registryType: 'pypi', identifier: 'books', version: undefined }),
    {},
  ],
  ['error package-version-required /packages/0/version', pack({ registryType: 'nuget', version: undefined }), {}],
  ['warning package-version-required /packages/0/version', pack({ registryType: 'cargo', version: undefined }), {}],
  ['error package-forbidden-field /packages/0/version', oci({ version: '1.4.0' }), mcpb()],
  ['error package-forbidden-field /packages/0/registryBaseUrl', oci({ registryBaseUrl: 'https://example.com' }), oci()],
  [
    'error package-forbidden-field /packages/0/registryBaseUrl',
    mcpb({ registryBaseUrl: 'https://github.com' }),
    mcpb(),
  ],
  ['error package-forbidden-field /packages/0/fileSha256', pack({ fileSha256: SHA }), mcpb()],
  ['error mcpb-sha /packages/0/fileSha256', mcpb({ fileSha256: SHA.toUpperCase() }), mcpb()],
  ['info mcpb-sha /packages/0/fileSha256', mcpb({ fileSha256: '${SHA}' }), mcpb()],
  [
    'error mcpb-url /packages/0/identifier',
    mcpb({ identifier: 'https://example.com/b.mcpb' }),
    mcpb({ identifier: 'https://gitlab.com/a/b/-/releases/v1/downloads/b.mcpb' }),
  ],
  [
    'error transport-type-enum /remotes/0/type',
    { remotes: [{ type: 'stdio' }] },
    remote('https://example.com', { type: 'sse' }),
  ],
  ['error transport-url /remotes/0/url', { remotes: [{ type: 'sse' }] }, {}],
  [
    'error transport-url /packages/0/transport/url',
    pack({ transport: { type: 'stdio', url: 'https://example.com' } }),
    {},
  ],
  [
    'error url-variables /packages/0/transport/url',
    served('http://localhost:{port}/mcp'),
    served('http://{HOST}:{--port}/{path}', {
      environmentVariables: [{ name: 'HOST' }],
      runtimeArguments: [{ type: 'named', name: '--port' }],
      packageArguments: [{ type: 'positional', valueHint: 'path' }],
    }),
  ],
  ...['http://localhost:80', 'https://a.localhost', 'https://127.0.0.1/mcp'].map(
    (url): Case => ['error remote-localhost /remotes/0/url', remote(url), remote('https://localhost.example.com')],
  ),
  ['warning url-https /remotes/0/url', remote('http://example.com'), served('http://127.0.0.1:8080')],
  [
    'error url-https /icons/0/src',
    { icons: [{ src: 'data:image/png;base64,AA' }] },
    { icons: [{ src: 'https://example.com/a.png' }] },
  ],
  [
    'error arg-named-format /packages/0/packageArguments/0/name',
    argument({ name: '--dir <path>' }),
    argument({ name: 'dir' }),
  ],
  [
    'error arg-named-format /packages/0/packageArguments/0/default',
    argument({ default: '--port=1' }),
    argument({ value: '1--port' }),
  ],
  ...['TOKEN_URL', 'MAX_TOKENS', 'AUTHOR', 'USE_TOKEN', 'GOOGLE_APPLICATION_CREDENTIALS'].map(
    (name): Case => [
      'warning env-secret-flag /packages/0/environmentVariables/0',
      variable({ name: 'PGPASSWORD' }),
      variable({ name }),
    ],
  ),
]

describe('checkServerJson', () => {
  it.each(CASES)('gives %s (case %#)', (finding, raises, nearMiss) => {
    expect(findings(raises)).toEqual([finding])
    expect(findings(nearMiss)).toEqual([])
  })

  it('only warns of what was right at the date of the schema', () => {
    const old = oci({ registryType: undefined, registry_type: 'oci', version: '1.4.0' })
    expect(findings({ ...schema('2025-07-09'), ...old })).toEqual([
      'warning field-outdated /packages/0/registry_type',
      'warning schema-outdated /$schema',
      'warning field-outdated /packages/0/version',
    ])
  })

  it('compares with the package.json of the same package only', () => {
    const source = { name: NPM.identifier, version: '1.4.0', mcpName: BASE.name }
    expect(findings({}, source)).toEqual([])
    expect(findings({}, { ...source, mcpName: BASE.name.toLowerCase() })).toEqual(['error mcp-name /name'])
    expect(findings({}, { ...source, mcpName: undefined })).toEqual(['warning mcp-name /name'])
    expect(findings({}, { ...source, version: '1.5.0' })).toEqual(['info version-matches-package /packages/0/version'])
    expect(findings({}, { name: 'monorepo', version: '0.0.0' })).toEqual([])
  })

  it.each([[null], [[]], ['text']])('gives one finding for %j', (value) => {
    expect(checkServerJson(value)).toHaveLength(1)
  })
})

describe('looksLikeServerJson', () => {
  it.each([BASE, schema('2099-01-01'), { packages: [NPM] }, { name: 'com.example/books', version: '1' }])(
    'knows %j',
    (value) => {
      expect(looksLikeServerJson(value)).toBe(true)
    },
  )

  it.each([
    { name: '@example/books', version: '1.0.0', description: 'A package' },
    { name: 'books', packages: ['packages/*'] },
    { name: 'com.example/search', description: 'A tool', inputSchema: {} },
  ])('is not fooled by %j', (value) => {
    expect(looksLikeServerJson(value)).toBe(false)
  })
})
