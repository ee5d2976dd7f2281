import { expect, it } from 'vitest'
import { likelyMeant } from '../../lib/base/spelling.ts'

it.each([
  ['mcp_servers', ['mcpServer', 'mcpServers'], 'mcpServers'],
  ['MCP Servers', ['mcpServers'], 'mcpServers'],
  ['comand', ['args', 'command'], 'command'],
  ['commandd', ['command'], 'command'],
  ['commend', ['command'], 'command'],
  ['cmomand', ['command'], 'command'],
  ['comnd', ['command'], undefined],
  ['id', ['in'], undefined],
  ['a'.repeat(65), ['a'.repeat(64)], undefined],
])('%s among %j suggests %s', (name, candidates, meant) => {
  expect(likelyMeant(name, candidates)).toBe(meant)
})
