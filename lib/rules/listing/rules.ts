import { defineRules } from '../../model/rule.ts'

const SERVER_JSON =
  'https://github.com/modelcontextprotocol/registry/blob/main/docs/reference/server-json/generic-server-json.md'

/** The rules that hold a registry's listing against the server behind it. */
export const LISTING = defineRules(
  { family: 'listing', severity: 'warning', source: SERVER_JSON },
  {
    transport: {
      code: 'listing/transport',
      severity: 'error',
      title: 'The server speaks another transport than the one listed',
      fix: 'Set the remote\'s "type" to the transport that its URL serves.',
    },
    version: {
      code: 'listing/version',
      severity: 'info',
      title: 'The server gives another version than the one listed',
      fix: "Publish the version that is running, or set the server's own. Some SDKs give theirs by default.",
    },
    login: {
      code: 'listing/unlisted-login',
      title: 'The server wants a login that the listing does not mention',
      fix: 'Declare the header that carries the key in the remote\'s "headers", or offer OAuth.',
    },
    headersUnsent: {
      code: 'listing/headers-unsent',
      severity: 'info',
      title: 'The handshake failed without the headers that the listing names',
      fix: 'Check the server with validate and --header.',
    },
    variable: {
      code: 'listing/unfilled-variable',
      title: 'The URL holds a variable with no value',
      fix: 'Declare it in the remote\'s "variables", with a "default" if there is one.',
    },
    badUrl: {
      code: 'listing/bad-url',
      severity: 'error',
      title: 'The remote has no HTTP or HTTPS URL',
      fix: 'Give the full URL of the MCP endpoint, such as https://example.com/mcp.',
    },
    privateAddress: {
      code: 'listing/private-address',
      severity: 'info',
      title: 'The remote is at a private address',
      fix: 'List a public address. To scan a private network of your own, pass --allow-private.',
    },
  },
)
