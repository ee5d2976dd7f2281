export const HOSTS = [
  'claude-code',
  'claude-desktop',
  'vscode',
  'cursor',
  'gemini-cli',
  'codex',
  'zed',
  'opencode',
] as const
export type McpHost = (typeof HOSTS)[number]

const PATHS: Record<McpHost, RegExp> = {
  'claude-code': /\/\.(mcp|claude)\.json$/,
  'claude-desktop': /\/claude_desktop_config\.json$/,
  vscode: /\/(\.vscode|code( - insiders)?\/user(\/profiles\/[^/]+)?)\/(mcp|settings)\.json$/,
  cursor: /\/\.cursor\/mcp\.json$/,
  'gemini-cli': /\/(\.gemini|gemini-?cli)\/settings\.json$/,
  codex: /\/\.codex\/config\.toml$/,
  zed: /\/\.?zed\/settings\.json$/,
  opencode: /\/opencode\.jsonc?$/,
}

/** The host that reads a file at this path, POSIX or Windows. */
export function hostOfPath(filename: string): McpHost | undefined {
  const path = `/${filename.replaceAll('\\', '/').toLowerCase()}`
  return HOSTS.find((host) => PATHS[host].test(path))
}
