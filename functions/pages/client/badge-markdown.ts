export function badgeMarkdown({ badgeUrl, statusUrl }: { badgeUrl: string; statusUrl: string }): string {
  return `[![MCP status](${badgeUrl})](${statusUrl})`
}
