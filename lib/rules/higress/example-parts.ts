// The pieces from which the examples of these rules, and their other tests, build a config.

export const GET = { url: 'https://shop.example/items', method: 'GET' }

/** A sound REST config, with parts replaced. */
export function restConfig(tool: object = {}, server: object = {}, root: object = {}): object {
  const tools = [{ name: 'find', description: 'Looks up one item.', requestTemplate: GET, ...tool }]
  return { server: { name: 'shop', ...server }, tools, ...root }
}

/** A sound proxy's config, with parts replaced. */
export function proxyConfig(server: object = {}, root: object = {}): object {
  const base = { name: 'relay', type: 'mcp-proxy', transport: 'http', mcpServerURL: 'https://mcp.example/mcp' }
  return { server: { ...base, ...server }, ...root }
}
