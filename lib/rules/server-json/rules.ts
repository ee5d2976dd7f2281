import { defineRules, type Rule } from '../../model/rule.ts'

export const SCHEMA_DATES = [
  '2025-07-09',
  '2025-09-16',
  '2025-09-29',
  '2025-10-11',
  '2025-10-17',
  '2025-12-11',
] as const
export type SchemaDate = (typeof SCHEMA_DATES)[number]
export const CURRENT_DATE: SchemaDate = '2025-12-11'
const SCHEMA_URL = `https://static.modelcontextprotocol.io/schemas/${CURRENT_DATE}/server.schema.json`

const REGISTRY = 'https://github.com/modelcontextprotocol/registry'
const VALIDATORS = `${REGISTRY}/tree/main/internal/validators`
const CHANGELOG = `${REGISTRY}/blob/main/docs/reference/server-json/CHANGELOG.md`

export const RULES = defineRules(
  { family: 'server-json', severity: 'error', source: VALIDATORS },
  {
    schema: {
      code: 'server-json/schema',
      title: 'A field is missing, or its type or value is not one that the schema allows',
      source: SCHEMA_URL,
      fix: 'Correct the field as the message says.',
    },
    schemaUrl: {
      code: 'server-json/schema-url',
      title: '$schema is missing or names no known schema',
      fix: `Set "$schema" to "${SCHEMA_URL}".`,
    },
    schemaOutdated: {
      code: 'server-json/schema-outdated',
      severity: 'warning',
      title: '$schema names a superseded schema',
      source: CHANGELOG,
      fix: `Set "$schema" to "${SCHEMA_URL}".`,
    },
    fieldOutdated: {
      code: 'server-json/field-outdated',
      severity: 'warning',
      title: 'A field belongs to an older schema',
      source: CHANGELOG,
      fix: 'Rename or remove the field as the message says.',
    },
    knownKeys: {
      code: 'server-json/known-keys',
      severity: 'warning',
      title: 'A key is not in the schema',
      source: SCHEMA_URL,
      fix: 'Correct its spelling, or move it to _meta["io.modelcontextprotocol.registry/publisher-provided"].',
    },
    descriptionLength: {
      code: 'server-json/description-length',
      title: 'The description is empty or longer than 100 characters',
      source: SCHEMA_URL,
      fix: 'Describe the server in 1 to 100 characters.',
    },
    title: {
      code: 'server-json/title',
      title: 'The title is blank or longer than 100 characters',
      fix: 'Give a title of 1 to 100 characters, or remove the field.',
    },
    name: {
      code: 'server-json/name-reverse-dns',
      title: 'The name is not namespace/name',
      fix: 'Use a reverse-DNS namespace, one slash and a name, such as "io.github.you/weather".',
    },
    namespaceCase: {
      code: 'server-json/namespace-case',
      severity: 'warning',
      title: 'The namespace differs from the repository owner in case only',
      source: 'https://github.com/AkashGoenka/coldstart/pull/90',
      fix: 'Spell the owner as GitHub does, in both name and repository.url.',
    },
    mcpName: {
      code: 'server-json/mcp-name',
      title: "The npm package's mcpName is not the server's name",
      fix: 'Set "mcpName" in package.json to the name in server.json, and release the package again.',
    },
    readmeName: {
      code: 'server-json/readme-name',
      severity: 'warning',
      title: "The PyPI package's README does not name the server",
      fix: 'Add "mcp-name: NAME" to the README, in an HTML comment if you like, and release the package again.',
    },
    version: {
      code: 'server-json/version-semver',
      severity: 'warning',
      title: 'A version is not one exact semantic version',
      fix: 'Give one exact version, such as "1.4.0".',
    },
    versionMatches: {
      code: 'server-json/version-matches-package',
      severity: 'info',
      title: "A package's version differs from the server's",
      source: SCHEMA_URL,
      fix: 'If they are released together, set both to the same version.',
    },
    packagesOrRemotes: {
      code: 'server-json/packages-or-remotes',
      title: 'There is neither a package nor a remote',
      source: SCHEMA_URL,
      fix: 'Add an entry to "packages" or "remotes".',
    },
    repository: {
      code: 'server-json/repository',
      title: 'The repository is not a GitHub or GitLab repository, or its subfolder is not a clean relative path',
      fix: 'Use { "source": "github", "url": "https://github.com/OWNER/REPO" }, with any folder in "subfolder".',
    },
    registryType: {
      code: 'server-json/registry-type-enum',
      title: 'The package type is not one that the registry supports',
      fix: 'Set "registryType" to npm, pypi, nuget, oci, mcpb or cargo.',
    },
    registryHost: {
      code: 'server-json/registry-host',
      title: 'A package is not on an official public host',
      fix: 'Publish the package on the public host of its type, and remove "registryBaseUrl".',
    },
    identifier: {
      code: 'server-json/identifier',
      title: 'A package identifier is empty, holds a space, or is no name of its type',
      fix: 'Give the name of the package alone, and put its arguments in "packageArguments".',
    },
    packageVersion: {
      code: 'server-json/package-version-required',
      title: 'A package lacks the version that its type needs',
      fix: 'Add "version" with the exact released version of the package.',
    },
    forbiddenField: {
      code: 'server-json/package-forbidden-field',
      title: 'A package has a field that its type forbids',
      fix: 'Remove the field.',
    },
    packageCount: {
      code: 'server-json/package-count',
      severity: 'warning',
      title: 'There are more than 16 distinct packages',
      fix: 'List at most 16 packages.',
    },
    sha: {
      code: 'server-json/mcpb-sha',
      title: 'The SHA-256 of a package file is missing or malformed',
      source: SCHEMA_URL,
      fix: 'Set "fileSha256" to the 64 lower-case hex digits that `openssl dgst -sha256 FILE` prints.',
    },
    mcpbUrl: {
      code: 'server-json/mcpb-url',
      title: 'An MCPB identifier is not an HTTPS release URL that contains "mcp"',
      fix: 'Use the URL of a release asset, such as https://github.com/OWNER/REPO/releases/download/TAG/server.mcpb.',
    },
    transportType: {
      code: 'server-json/transport-type-enum',
      title: 'A transport type is missing or not allowed',
      source: SCHEMA_URL,
      fix: 'Use "stdio", "streamable-http" or "sse" in a package, and one of the last two in a remote.',
    },
    transportUrl: {
      code: 'server-json/transport-url',
      title: 'A transport URL is missing, malformed or out of place',
      fix: 'Give "streamable-http" and "sse" a full URL, and "stdio" none.',
    },
    urlVariables: {
      code: 'server-json/url-variables',
      title: 'A {variable} in a URL is not declared',
      fix: 'Declare the variable, or correct its name.',
    },
    remoteLocalhost: {
      code: 'server-json/remote-localhost',
      title: 'A remote points to localhost',
      fix: 'Give the public URL. A server that users run themselves belongs in "packages".',
    },
    https: {
      code: 'server-json/url-https',
      severity: 'warning',
      title: 'A URL does not use HTTPS',
      fix: 'Use an https:// URL.',
    },
    argumentName: {
      code: 'server-json/arg-named-requires-name',
      title: 'A named argument has no name',
      fix: 'Add "name" with the flag, such as "--port", or make the argument positional.',
    },
    argumentFormat: {
      code: 'server-json/arg-named-format',
      title: 'A named argument mixes its name and its value',
      fix: 'Put the flag alone in "name", and its value alone in "value" or "default".',
    },
    secretFlag: {
      code: 'server-json/env-secret-flag',
      severity: 'warning',
      title: 'An input that looks like a credential is not marked secret',
      source: SCHEMA_URL,
      fix: 'Add "isSecret": true.',
    },
    metaKeys: {
      code: 'server-json/meta-keys',
      severity: 'warning',
      title: 'The registry drops a _meta key',
      fix: 'Move the data under "io.modelcontextprotocol.registry/publisher-provided".',
    },
    metaSize: {
      code: 'server-json/meta-size',
      title: "The publisher's metadata is larger than 4,096 bytes",
      fix: 'Shorten it, or link to the data.',
    },
  },
)

export const SERVER_JSON_RULES: readonly Rule[] = Object.values(RULES)
