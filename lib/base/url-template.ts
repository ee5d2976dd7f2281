const STAND_IN = 'variable'

/**
 * Parses a URL in which `variables` (a global pattern) marks parts that are filled in later.
 * A variable in the port's place becomes a number, and any other a word.
 */
export function parseUrlTemplate(template: string, variables: RegExp): URL | undefined {
  const url = template.replace(variables, STAND_IN).replace(new RegExp(`^([^/]*//[^/]*):${STAND_IN}(?=[/?]|$)`), '$1:1')
  return URL.canParse(url) ? new URL(url) : undefined
}

/** The transport that an endpoint's path names by convention. */
export function transportOfUrl(url: unknown): 'streamable-http' | 'sse' | undefined {
  const ending = typeof url === 'string' ? /[^/]\/(mcp|sse)\/?$/.exec(url.split(/[?#]/, 1)[0] ?? '')?.[1] : undefined
  if (!ending) return undefined
  return ending === 'sse' ? ending : 'streamable-http'
}

export function isLocalHost({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$|\.localhost$/.test(hostname)
}

/** Whether traffic certainly leaves the machine without TLS. */
export function isPlainRemote(url: URL): boolean {
  const mayBeLocal = isLocalHost(url) || url.hostname.startsWith(STAND_IN) || url.hostname.endsWith('.docker.internal')
  return (url.protocol === 'http:' || url.protocol === 'ws:') && !mayBeLocal
}
