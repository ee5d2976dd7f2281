/** The hosts, each with the paths of its config files. */
const PATHS = {
  'claude-code': /\/\.(mcp|claude)\.json$/,
  'claude-desktop': /\/claude_desktop_config\.json$/,
  vscode: /\/(\.vscode|code( - insiders)?\/user(\/profiles\/[^/]+)?)\/(mcp|settings)\.json$/,
  cursor: /\/\.cursor\/mcp\.json$/,
  'gemini-cli': /\/(\.gemini|gemini-?cli)\/settings\.json$/,
  codex: /\/\.codex\/config\.toml$/,
  zed: /\/\.?zed\/settings\.json$/,
  opencode: /\/opencode\.jsonc?$/,
  cline: /\/cline_mcp_settings\.json$/,
  antigravity: /\/(\.gemini\/(antigravity[\w-]*|config)|\.agents)\/mcp_config\.json$/,
  windsurf: /\/\.codeium(\/windsurf[\w-]*)?\/mcp_config\.json$/,
}

export type McpHost = keyof typeof PATHS
export const HOSTS = Object.keys(PATHS) as readonly McpHost[]

/** The host that reads a file at this path, POSIX or Windows. */
export function hostOfPath(filename: string): McpHost | undefined {
  const path = `/${filename.replaceAll('\\', '/').toLowerCase()}`
  return HOSTS.find((host) => PATHS[host].test(path))
}
