import { stringify } from 'yaml'
import { validateHigressConfig } from '../../../lib/engine/higress.ts'

export const GET = { url: 'https://shop.example/items', method: 'GET' }

/** A sound REST config, with parts replaced. */
export function rest(tool: object = {}, server: object = {}, root: object = {}) {
  const tools = [{ name: 'find', description: 'Looks up one item.', requestTemplate: GET, ...tool }]
  return stringify({ server: { name: 'shop', ...server }, tools, ...root }, { aliasDuplicateObjects: false })
}

export function proxy(server: object = {}, root: object = {}) {
  const base = { name: 'relay', type: 'mcp-proxy', transport: 'http', mcpServerURL: 'https://mcp.example/mcp' }
  return stringify({ server: { ...base, ...server }, ...root })
}

/** The errors and warnings of Higress's own rules. */
export function findingsOf(text: string) {
  const { findings } = validateHigressConfig({ text })
  return findings.filter(({ code, severity }) => code.startsWith('higress/') && severity !== 'info')
}

export function codesOf(text: string) {
  return findingsOf(text).map(({ code }) => code.slice('higress/'.length))
}

/** The rest of the line from a finding's position. */
export function textAt(text: string, { line = 0, column = 0 }: { line?: number; column?: number }) {
  return text.split(/\r\n?|\n/)[line - 1]?.slice(column - 1)
}
