import type { Severity } from '../../model/finding.ts'
import { MODERN, specUrl } from '../../model/revisions.ts'
import type { Rule } from '../../model/rule.ts'

const DISCOVERY = specUrl(MODERN, 'basic/authorization/authorization-server-discovery')

function rule(code: string, severity: Severity, title: string, fix: string, source = DISCOVERY): Rule {
  return { code, severity, title, fix, source }
}

export const OAUTH = {
  serverMetadata: rule(
    'AUTH-002',
    'info',
    "The authorization server's metadata is missing or incomplete",
    'Serve /.well-known/oauth-authorization-server with issuer, authorization_endpoint and token_endpoint.',
  ),
  pkce: rule(
    'AUTH-003',
    'info',
    'PKCE with S256 is not offered',
    'List "S256" in code_challenge_methods_supported.',
    specUrl(MODERN, 'basic/authorization/security-considerations'),
  ),
  noServers: rule(
    'AUTH-004',
    'info',
    'The resource metadata names no authorization server',
    'List the issuer URL in authorization_servers.',
  ),
  registration: rule(
    'AUTH-005',
    'info',
    'Clients have no way to register',
    'Support client ID metadata documents or dynamic registration, or tell users how to get a client id.',
    specUrl(MODERN, 'basic/authorization/client-registration'),
  ),
  resourceMismatch: rule(
    'AUTH-006',
    'error',
    "The metadata's resource is not this endpoint",
    "Set resource to the endpoint's exact URL.",
    'https://www.rfc-editor.org/rfc/rfc9728#section-3.3',
  ),
  issuerMismatch: rule(
    'AUTH-007',
    'error',
    'The issuer differs from the advertised authorization server',
    'Make the entry in authorization_servers and the issuer the same string.',
    'https://www.rfc-editor.org/rfc/rfc8414#section-3.3',
  ),
  notPointedTo: rule(
    'AUTH-008',
    'warning',
    'The 401 does not point to the resource metadata',
    'Send WWW-Authenticate: Bearer resource_metadata="URL" with the 401, and serve the metadata at that URL.',
  ),
  noResourceMetadata: rule(
    'AUTH-009',
    'error',
    'The server uses OAuth, but clients cannot find its resource metadata',
    'Serve the metadata at /.well-known/oauth-protected-resource, followed by the path of the endpoint.',
  ),
  required: rule(
    'AUTH-010',
    'info',
    'The server requires authentication',
    "To look inside, give a credential: --header 'Authorization: Bearer TOKEN' (headers).",
    specUrl(MODERN, 'basic/authorization'),
  ),
  scopes: rule('AUTH-011', 'info', 'The server names OAuth scopes', 'Ask for these scopes when you get a token.'),
  unread: rule(
    'AUTH-012',
    'info',
    'OAuth metadata could not be read',
    'Try again, or from a network that can reach it.',
  ),
} as const

export const OAUTH_RULES: readonly Rule[] = Object.values(OAUTH)
