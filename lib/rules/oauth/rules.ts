import { MODERN, specUrl } from '../../model/revisions.ts'
import { defineRules } from '../../model/rule.ts'

const DISCOVERY = specUrl(MODERN, 'basic/authorization/authorization-server-discovery')

export const OAUTH = defineRules(
  { family: 'oauth', severity: 'info', source: DISCOVERY },
  {
    serverMetadata: {
      code: 'AUTH-002',
      title: "The authorization server's metadata is missing or incomplete",
      fix: 'Serve /.well-known/oauth-authorization-server with issuer, authorization_endpoint and token_endpoint.',
    },
    pkce: {
      code: 'AUTH-003',
      title: 'PKCE with S256 is not offered',
      source: specUrl(MODERN, 'basic/authorization/security-considerations'),
      fix: 'List "S256" in code_challenge_methods_supported.',
    },
    noServers: {
      code: 'AUTH-004',
      title: 'The resource metadata names no authorization server',
      fix: 'List the issuer URL in authorization_servers.',
    },
    registration: {
      code: 'AUTH-005',
      title: 'Clients have no way to register',
      source: specUrl(MODERN, 'basic/authorization/client-registration'),
      fix: 'Support client ID metadata documents or dynamic registration, or tell users how to get a client id.',
    },
    resourceMismatch: {
      code: 'AUTH-006',
      severity: 'error',
      title: "The metadata's resource is not this endpoint",
      source: 'https://www.rfc-editor.org/rfc/rfc9728#section-3.3',
      fix: "Set resource to the endpoint's exact URL.",
    },
    issuerMismatch: {
      code: 'AUTH-007',
      severity: 'error',
      title: 'The issuer differs from the advertised authorization server',
      source: 'https://www.rfc-editor.org/rfc/rfc8414#section-3.3',
      fix: 'Make the entry in authorization_servers and the issuer the same string.',
    },
    notPointedTo: {
      code: 'AUTH-008',
      severity: 'warning',
      title: 'The 401 does not point to the resource metadata',
      fix: 'Send WWW-Authenticate: Bearer resource_metadata="URL" with the 401, and serve the metadata at that URL.',
    },
    noResourceMetadata: {
      code: 'AUTH-009',
      severity: 'error',
      title: 'The server uses OAuth, but clients cannot find its resource metadata',
      fix: 'Serve the metadata at /.well-known/oauth-protected-resource, followed by the path of the endpoint.',
    },
    required: {
      code: 'AUTH-010',
      title: 'The server requires authentication',
      source: specUrl(MODERN, 'basic/authorization'),
      fix: "To look inside, give a credential: --header 'Authorization: Bearer TOKEN' (headers).",
    },
    scopes: {
      code: 'AUTH-011',
      title: 'The server names OAuth scopes',
      fix: 'Ask for these scopes when you get a token.',
    },
    unread: {
      code: 'AUTH-012',
      title: 'OAuth metadata could not be read',
      fix: 'Try again, or from a network that can reach it.',
    },
  },
)
