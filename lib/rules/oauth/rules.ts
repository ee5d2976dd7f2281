import { MODERN, specUrl } from '../../model/revisions.ts'
import { defineRules } from '../../model/rule.ts'

const DISCOVERY = specUrl(MODERN, 'basic/authorization/authorization-server-discovery')
const AUTHORIZATION = specUrl(MODERN, 'basic/authorization')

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
      source: AUTHORIZATION,
      fix: "To look inside, give a credential: --header 'Authorization: Bearer TOKEN' (headers). For OAuth, run mcp-lookout login URL, or give --client-id (oauth).",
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
    refused: {
      code: 'AUTH-013',
      severity: 'error',
      title: 'The official clients refuse an OAuth metadata document',
      source: 'https://www.rfc-editor.org/rfc/rfc8414#section-2',
      fix: 'Give each required member, with absolute URLs. Leave out a member that has no value, and never send null.',
    },
    noServer: {
      code: 'AUTH-014',
      severity: 'error',
      title: 'There is no authorization server to log in to',
      fix: "List the issuer's URL in authorization_servers, and serve its /.well-known/oauth-authorization-server.",
    },
    insecure: {
      code: 'AUTH-015',
      severity: 'error',
      title: 'An OAuth endpoint is not a public HTTPS URL',
      source: specUrl(MODERN, 'basic/authorization/security-considerations'),
      fix: 'Give an https URL. Behind a proxy that ends TLS, configure the public URL, or trust X-Forwarded-Proto.',
    },
    noS256: {
      code: 'AUTH-016',
      severity: 'error',
      title: 'Clients refuse to log in without PKCE with S256',
      source: specUrl(MODERN, 'basic/authorization/security-considerations'),
      fix: 'Support S256, and list it in code_challenge_methods_supported.',
    },
    noCodeFlow: {
      code: 'AUTH-017',
      severity: 'error',
      title: 'The authorization code flow is not offered',
      source: specUrl(MODERN, 'basic/authorization'),
      fix: 'List "code" in response_types_supported, and "authorization_code" in grant_types_supported.',
    },
    unreached: {
      code: 'AUTH-018',
      severity: 'warning',
      title: 'The official clients stop before they reach the metadata',
      fix: 'Answer 404 at each well-known URL that has no metadata, or serve the metadata there too.',
    },
    notOpenId: {
      code: 'AUTH-019',
      severity: 'warning',
      title: 'The metadata at openid-configuration lacks the OpenID members',
      source: 'https://openid.net/specs/openid-connect-discovery-1_0.html#ProviderMetadata',
      fix: 'Serve the document at /.well-known/oauth-authorization-server too, or add those members.',
    },
    noPublicClients: {
      code: 'AUTH-020',
      severity: 'warning',
      title: 'Client ID metadata documents are offered without the method none',
      source: specUrl(MODERN, 'basic/authorization/client-registration'),
      fix: 'List "none" in token_endpoint_auth_methods_supported.',
    },
    otherIssuer: {
      code: 'AUTH-021',
      severity: 'warning',
      title: 'The server names another issuer than the pinned one',
      source: AUTHORIZATION,
      fix: 'Find out whether the move is meant. If so, give a client of the new issuer, with --issuer (oauth.issuer).',
    },
    grantRefused: {
      code: 'AUTH-022',
      severity: 'warning',
      title: 'The authorization server refused the grant',
      source: AUTHORIZATION,
      fix: 'Check the client id, the secret and the scopes, or get a new refresh token.',
    },
    noToken: {
      code: 'AUTH-023',
      severity: 'warning',
      title: 'No token could be had',
      source: AUTHORIZATION,
      fix: 'Try again. If it lasts, correct what the message names.',
    },
  },
)
