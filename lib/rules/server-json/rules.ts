import type { Severity } from '../../model/finding.ts'
import type { Rule } from '../../model/rule.ts'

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

function rule(name: string, severity: Severity, source: string, title: string, fix: string): Rule {
  return { code: `server-json/${name}`, severity, title, source, fix }
}

export const RULES = {
  schema: rule(
    'schema',
    'error',
    SCHEMA_URL,
    'A field is missing, or its type or value is not one that the schema allows',
    'Correct the field as the message says.',
  ),
  schemaUrl: rule(
    'schema-url',
    'error',
    VALIDATORS,
    '$schema is missing or names no known schema',
    `Set "$schema" to "${SCHEMA_URL}".`,
  ),
  schemaOutdated: rule(
    'schema-outdated',
    'warning',
    CHANGELOG,
    '$schema names a superseded schema',
    `Set "$schema" to "${SCHEMA_URL}".`,
  ),
  fieldOutdated: rule(
    'field-outdated',
    'warning',
    CHANGELOG,
    'A field belongs to an older schema',
    'Rename or remove the field as the message says.',
  ),
  knownKeys: rule(
    'known-keys',
    'warning',
    SCHEMA_URL,
    'A key is not in the schema',
    'Correct its spelling, or move it to _meta["io.modelcontextprotocol.registry/publisher-provided"].',
  ),
  descriptionLength: rule(
    'description-length',
    'error',
    SCHEMA_URL,
    'The description is empty or longer than 100 characters',
    'Describe the server in 1 to 100 characters.',
  ),
  title: rule(
    'title',
    'error',
    VALIDATORS,
    'The title is blank or longer than 100 characters',
    'Give a title of 1 to 100 characters, or remove the field.',
  ),
  name: rule(
    'name-reverse-dns',
    'error',
    VALIDATORS,
    'The name is not namespace/name',
    'Use a reverse-DNS namespace, one slash and a name, such as "io.github.you/weather".',
  ),
  namespaceCase: rule(
    'namespace-case',
    'warning',
    'https://github.com/AkashGoenka/coldstart/pull/90',
    'The namespace differs from the repository owner in case only',
    'Spell the owner as GitHub does, in both name and repository.url.',
  ),
  mcpName: rule(
    'mcp-name',
    'error',
    VALIDATORS,
    "The npm package's mcpName is not the server's name",
    'Set "mcpName" in package.json to the name in server.json, and release the package again.',
  ),
  version: rule(
    'version-semver',
    'warning',
    VALIDATORS,
    'A version is not one exact semantic version',
    'Give one exact version, such as "1.4.0".',
  ),
  versionMatches: rule(
    'version-matches-package',
    'info',
    SCHEMA_URL,
    "A package's version differs from the server's",
    'If they are released together, set both to the same version.',
  ),
  packagesOrRemotes: rule(
    'packages-or-remotes',
    'error',
    SCHEMA_URL,
    'There is neither a package nor a remote',
    'Add an entry to "packages" or "remotes".',
  ),
  repository: rule(
    'repository',
    'error',
    VALIDATORS,
    'The repository is not a GitHub or GitLab repository, or its subfolder is not a clean relative path',
    'Use { "source": "github", "url": "https://github.com/OWNER/REPO" }, with any folder in "subfolder".',
  ),
  registryType: rule(
    'registry-type-enum',
    'error',
    VALIDATORS,
    'The package type is not one that the registry supports',
    'Set "registryType" to npm, pypi, nuget, oci, mcpb or cargo.',
  ),
  registryHost: rule(
    'registry-host',
    'error',
    VALIDATORS,
    'A package is not on an official public host',
    'Publish the package on the public host of its type, and remove "registryBaseUrl".',
  ),
  identifier: rule(
    'identifier',
    'error',
    VALIDATORS,
    'A package identifier is empty or holds a space',
    'Give the name of the package alone, and put its arguments in "packageArguments".',
  ),
  packageVersion: rule(
    'package-version-required',
    'error',
    VALIDATORS,
    'A package lacks the version that its type needs',
    'Add "version" with the exact released version of the package.',
  ),
  forbiddenField: rule(
    'package-forbidden-field',
    'error',
    VALIDATORS,
    'A package has a field that its type forbids',
    'Remove the field.',
  ),
  packageCount: rule(
    'package-count',
    'warning',
    VALIDATORS,
    'There are more than 16 distinct packages',
    'List at most 16 packages.',
  ),
  sha: rule(
    'mcpb-sha',
    'error',
    SCHEMA_URL,
    'The SHA-256 of a package file is missing or malformed',
    'Set "fileSha256" to the 64 lower-case hex digits that `openssl dgst -sha256 FILE` prints.',
  ),
  mcpbUrl: rule(
    'mcpb-url',
    'error',
    VALIDATORS,
    'An MCPB identifier is not an HTTPS release URL that contains "mcp"',
    'Use the URL of a release asset, such as https://github.com/OWNER/REPO/releases/download/TAG/server.mcpb.',
  ),
  transportType: rule(
    'transport-type-enum',
    'error',
    SCHEMA_URL,
    'A transport type is missing or not allowed',
    'Use "stdio", "streamable-http" or "sse" in a package, and one of the last two in a remote.',
  ),
  transportUrl: rule(
    'transport-url',
    'error',
    VALIDATORS,
    'A transport URL is missing, malformed or out of place',
    'Give "streamable-http" and "sse" a full URL, and "stdio" none.',
  ),
  urlVariables: rule(
    'url-variables',
    'error',
    VALIDATORS,
    'A {variable} in a URL is not declared',
    'Declare the variable, or correct its name.',
  ),
  remoteLocalhost: rule(
    'remote-localhost',
    'error',
    VALIDATORS,
    'A remote points to localhost',
    'Give the public URL. A server that users run themselves belongs in "packages".',
  ),
  https: rule('url-https', 'warning', VALIDATORS, 'A URL does not use HTTPS', 'Use an https:// URL.'),
  argumentName: rule(
    'arg-named-requires-name',
    'error',
    VALIDATORS,
    'A named argument has no name',
    'Add "name" with the flag, such as "--port", or make the argument positional.',
  ),
  argumentFormat: rule(
    'arg-named-format',
    'error',
    VALIDATORS,
    'A named argument mixes its name and its value',
    'Put the flag alone in "name", and its value alone in "value" or "default".',
  ),
  secretFlag: rule(
    'env-secret-flag',
    'warning',
    SCHEMA_URL,
    'An input that looks like a credential is not marked secret',
    'Add "isSecret": true.',
  ),
  metaKeys: rule(
    'meta-keys',
    'warning',
    VALIDATORS,
    'The registry drops a _meta key',
    'Move the data under "io.modelcontextprotocol.registry/publisher-provided".',
  ),
  metaSize: rule(
    'meta-size',
    'error',
    VALIDATORS,
    "The publisher's metadata is larger than 4,096 bytes",
    'Shorten it, or link to the data.',
  ),
} as const

export const SERVER_JSON_RULES: readonly Rule[] = Object.values(RULES)
