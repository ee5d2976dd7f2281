import { dig, type JsonObject } from '../base/json/value.ts'

export const APPS_SPEC = 'https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx'
export const VIEW_TYPE = 'text/html;profile=mcp-app'
/** The deprecated key of `_meta` that `ui.resourceUri` replaces. */
export const FLAT_VIEW_KEY = 'ui/resourceUri'

export function isViewUri(value: unknown): value is string {
  return typeof value === 'string' && value.startsWith('ui://')
}

/** Whether a media type is that of a view, however it is spaced or quoted. */
export function isViewType(value: unknown): boolean {
  return (
    typeof value === 'string' && /^text\/html\s*;(?:.*;)?\s*profile="?mcp-app"?\s*(?:;|$)/i.test(value.slice(0, 200))
  )
}

/** The distinct views that tools name. */
export function viewsOf(tools: readonly JsonObject[]): string[] {
  const uris = tools.map(({ _meta }) => dig(_meta, 'ui', 'resourceUri') ?? dig(_meta, FLAT_VIEW_KEY))
  return [...new Set(uris.filter(isViewUri))]
}

/** Whether the lists show an MCP App. Most servers that have one declare no capability for it. */
export function hasApps(tools: readonly JsonObject[], resources: readonly JsonObject[]): boolean {
  return viewsOf(tools).length > 0 || resources.some(({ mimeType }) => isViewType(mimeType))
}
