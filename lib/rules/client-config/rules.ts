import type { Severity } from '../../model/finding.ts'
import type { Rule } from '../../model/rule.ts'

const CLAUDE_CODE = 'https://code.claude.com/docs/en/mcp'
const VSCODE = 'https://code.visualstudio.com/docs/copilot/reference/mcp-configuration'
const LOCAL_SERVERS = 'https://modelcontextprotocol.io/docs/develop/connect-local-servers'
const JSON_RFC = 'https://www.rfc-editor.org/rfc/rfc8259'

function rule(name: string, severity: Severity, title: string, fix: string, source: string): Rule {
  return { code: `client-config/${name}`, severity, title, fix, source }
}

export const RULES = {
  syntax: rule('valid-json', 'error', 'The host cannot parse the file', 'Correct the syntax at this place.', JSON_RFC),
  encoding: rule(
    'byte-order-mark',
    'warning',
    'The file starts with a byte order mark',
    'Save it as UTF-8 without a BOM. In Windows PowerShell 5.1, write it with [IO.File]::WriteAllText.',
    'https://github.com/tradesdontlie/tradingview-mcp/issues/406',
  ),
  duplicateKey: rule(
    'duplicate-key',
    'warning',
    'A key occurs twice in one object',
    'Merge the two, or rename one.',
    `${JSON_RFC}#section-4`,
  ),
  serversKey: rule(
    'servers-key',
    'error',
    'The servers are not where the host looks for them',
    "Put the servers, by name, in an object under the host's top-level key.",
    VSCODE,
  ),
  oneTransport: rule(
    'one-transport',
    'error',
    'A server has no transport, or more than one',
    'Give either a command to start or a URL to connect to.',
    CLAUDE_CODE,
  ),
  transportType: rule(
    'transport-type',
    'error',
    'The transport type is missing, or is not one that the host has',
    'Set "type" as the message says.',
    CLAUDE_CODE,
  ),
  url: rule(
    'http-url-required',
    'error',
    'A remote server has no usable URL',
    'Give the full URL, such as "https://example.com/mcp".',
    CLAUDE_CODE,
  ),
  https: rule(
    'url-https',
    'warning',
    'A server on another machine is reached without TLS',
    'Use an https:// URL.',
    'https://modelcontextprotocol.io/specification/2025-11-25/basic/authorization',
  ),
  args: rule(
    'args-array',
    'error',
    'The arguments are not an array of strings',
    'Write one quoted string for each argument, as in ["--port", "8080"].',
    LOCAL_SERVERS,
  ),
  commandLine: rule(
    'command-has-arguments',
    'warning',
    'The command holds its arguments too',
    'Make the program and each argument a string of its own.',
    LOCAL_SERVERS,
  ),
  env: rule(
    'env-values-strings',
    'error',
    'An environment variable or a header is not a string',
    'Write an object of quoted strings, as in { "PORT": "8080" }.',
    LOCAL_SERVERS,
  ),
  valueType: rule('value-type', 'error', 'A setting has the wrong type', 'Write it as the message says.', VSCODE),
  knownKeys: rule(
    'known-keys',
    'warning',
    'The host does not read a key of a server',
    'Remove the key, or correct its spelling.',
    'https://github.com/pantheon-org/tekhne/pull/226',
  ),
  pathEscape: rule(
    'path-escape',
    'error',
    'A single backslash in a path became a control character',
    'Double each backslash, as in "C:\\\\tools", or use forward slashes.',
    'https://github.com/modelcontextprotocol/servers/issues/2519',
  ),
  references: rule(
    'env-refs-declared',
    'warning',
    "A variable reference is malformed, undeclared, or not in the host's syntax",
    'Write the reference in the form that the host expands.',
    CLAUDE_CODE,
  ),
  secret: rule(
    'no-hardcoded-secrets',
    'warning',
    'A credential is written in the file',
    'Keep it in an environment variable or out of version control, and rotate it if the file was ever shared.',
    VSCODE,
  ),
} as const

export const CLIENT_CONFIG_RULES: readonly Rule[] = Object.values(RULES)
