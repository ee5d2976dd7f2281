import { defineRules, type Rule } from '../../model/rule.ts'

const CLAUDE_CODE = 'https://code.claude.com/docs/en/mcp'
const VSCODE = 'https://code.visualstudio.com/docs/copilot/reference/mcp-configuration'
const LOCAL_SERVERS = 'https://modelcontextprotocol.io/docs/develop/connect-local-servers'
const DEBUGGING = 'https://modelcontextprotocol.io/docs/tools/debugging'
const JSON_RFC = 'https://www.rfc-editor.org/rfc/rfc8259'

export const RULES = defineRules(
  { family: 'client-config', severity: 'error' },
  {
    syntax: {
      code: 'client-config/valid-json',
      title: 'The host cannot parse the file',
      source: JSON_RFC,
      fix: 'Correct the syntax at this place.',
    },
    encoding: {
      code: 'client-config/byte-order-mark',
      severity: 'warning',
      title: 'The file starts with a byte order mark',
      source: 'https://github.com/tradesdontlie/tradingview-mcp/issues/406',
      fix: 'Save it as UTF-8 without a BOM. In Windows PowerShell 5.1, write it with [IO.File]::WriteAllText.',
    },
    duplicateKey: {
      code: 'client-config/duplicate-key',
      severity: 'warning',
      title: 'A key occurs twice in one object',
      source: `${JSON_RFC}#section-4`,
      fix: 'Merge the two, or rename one.',
    },
    serversKey: {
      code: 'client-config/servers-key',
      title: 'The servers are not where the host looks for them',
      source: VSCODE,
      fix: "Put the servers, by name, in an object under the host's top-level key.",
    },
    oneTransport: {
      code: 'client-config/one-transport',
      title: 'A server has no transport, or more than one',
      source: CLAUDE_CODE,
      fix: 'Give either a command to start or a URL to connect to.',
    },
    transportType: {
      code: 'client-config/transport-type',
      title: 'The transport type is missing, or is not one that the host has',
      source: CLAUDE_CODE,
      fix: 'Set "type" as the message says.',
    },
    url: {
      code: 'client-config/http-url-required',
      title: 'A remote server has no usable URL',
      source: CLAUDE_CODE,
      fix: 'Give the full URL, such as "https://example.com/mcp".',
    },
    https: {
      code: 'client-config/url-https',
      severity: 'warning',
      title: 'A server on another machine is reached without TLS',
      source: 'https://modelcontextprotocol.io/specification/2025-11-25/basic/authorization',
      fix: 'Use an https:// URL.',
    },
    args: {
      code: 'client-config/args-array',
      title: 'The arguments are not an array of strings',
      source: LOCAL_SERVERS,
      fix: 'Write one quoted string for each argument, as in ["--port", "8080"].',
    },
    commandLine: {
      code: 'client-config/command-has-arguments',
      severity: 'warning',
      title: 'The command holds its arguments too',
      source: LOCAL_SERVERS,
      fix: 'Make the program and each argument a string of its own.',
    },
    pathWithArguments: {
      code: 'client-config/path-has-arguments',
      title: "The command is a program's path with arguments after it",
      source: LOCAL_SERVERS,
      fix: 'Make the path and each argument a string of its own.',
    },
    joinedArguments: {
      code: 'client-config/joined-arguments',
      severity: 'warning',
      title: 'One string holds several arguments',
      source: LOCAL_SERVERS,
      fix: 'Make each argument a string of its own, as in ["--port", "8080"].',
    },
    unexpandedPath: {
      code: 'client-config/unexpanded-path',
      severity: 'warning',
      title: 'A path has a ~ or a %NAME% that nothing expands',
      source: DEBUGGING,
      fix: 'Write the full path.',
    },
    relativePath: {
      code: 'client-config/relative-path',
      severity: 'warning',
      title: 'A path is relative, and the host has no project folder',
      source: DEBUGGING,
      fix: 'Write the full path.',
    },
    typography: {
      code: 'client-config/typographic-character',
      severity: 'warning',
      title: "A value has a word processor's dash or quotes",
      source: LOCAL_SERVERS,
      fix: 'Type it again in a plain text editor.',
    },
    placeholder: {
      code: 'client-config/placeholder',
      severity: 'warning',
      title: 'A placeholder was left in',
      source: LOCAL_SERVERS,
      fix: 'Replace it with your own value.',
    },
    dockerStdio: {
      code: 'client-config/docker-stdio',
      title: 'docker run does not connect the server to the host',
      source: 'https://docs.docker.com/reference/cli/docker/container/run/',
      fix: 'Use -i, and neither -t nor -d.',
    },
    fragment: {
      code: 'client-config/fragment',
      title: 'The text is only a part of a config',
      source: LOCAL_SERVERS,
      fix: 'Put the rest of a config around it, or paste it into the one that you have.',
    },
    someHosts: {
      code: 'client-config/some-hosts',
      severity: 'warning',
      title: 'No host is named, and some would refuse this',
      source: LOCAL_SERVERS,
      fix: 'Name the host that reads this file, to see what it needs.',
    },
    env: {
      code: 'client-config/env-values-strings',
      title: 'An environment variable or a header is not a string',
      source: LOCAL_SERVERS,
      fix: 'Write an object of quoted strings, as in { "PORT": "8080" }.',
    },
    valueType: {
      code: 'client-config/value-type',
      title: 'A setting has the wrong type',
      source: VSCODE,
      fix: 'Write it as the message says.',
    },
    knownKeys: {
      code: 'client-config/known-keys',
      severity: 'warning',
      title: 'The host does not read a key of a server',
      source: 'https://github.com/pantheon-org/tekhne/pull/226',
      fix: 'Remove the key, or correct its spelling.',
    },
    pathEscape: {
      code: 'client-config/path-escape',
      title: 'A single backslash in a path became a control character',
      source: 'https://github.com/modelcontextprotocol/servers/issues/2519',
      fix: 'Double each backslash, as in "C:\\\\tools", or use forward slashes.',
    },
    references: {
      code: 'client-config/env-refs-declared',
      severity: 'warning',
      title: "A variable reference is malformed, undeclared, or not in the host's syntax",
      source: CLAUDE_CODE,
      fix: 'Write the reference in the form that the host expands.',
    },
    secret: {
      code: 'client-config/no-hardcoded-secrets',
      severity: 'warning',
      title: 'A credential is written in the file',
      source: VSCODE,
      fix: 'Keep it in an environment variable or out of version control, and rotate it if the file was ever shared.',
    },
  },
)

export const CLIENT_CONFIG_RULES: readonly Rule[] = Object.values(RULES)
