/** What a page may do beyond loading our own scripts, styles and images. */
export type Allowance = "connect-src 'self'" | "worker-src 'self'" | "form-action 'self'"

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  // Scripts send the forms. If they fail to load, a plain submit would put a token in a URL.
  "form-action 'none'",
  "frame-ancestors 'none'",
]

export function securityHeaders(allowance?: Allowance): Record<string, string> {
  // Of two directives with one name, a browser heeds the first.
  const kept = POLICY.filter((directive) => directive.split(' ')[0] !== allowance?.split(' ')[0])
  return {
    'content-security-policy': kept.concat(allowance ?? []).join('; '),
    'referrer-policy': 'no-referrer',
    'cross-origin-opener-policy': 'same-origin',
    'x-frame-options': 'DENY',
  }
}
