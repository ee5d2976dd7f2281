/** A parameter of a `WWW-Authenticate` header, quoted or not. Text inside another parameter's quotes does not count. */
export function challengeParameter(header: string | undefined, wanted: string): string | undefined {
  const parameters = /(?<![\w-])([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,"]+))/g
  for (const [, name, quoted, bare] of (header ?? '').matchAll(parameters)) {
    if (name?.toLowerCase() === wanted) return quoted?.replace(/\\(.)/g, '$1') ?? bare
  }
  return undefined
}
