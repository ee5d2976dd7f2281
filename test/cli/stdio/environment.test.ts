import { text } from 'node:stream/consumers'
import { afterEach, expect, it, vi } from 'vitest'
import { startTree } from '../../../cli/stdio/process-tree.ts'

afterEach(() => vi.unstubAllEnvs())

it('hands a server our environment, less our own credentials', async () => {
  for (const name of ['MCP_LOOKOUT_TOKEN', 'MCP_LOOKOUT_CLIENT_SECRET', 'MCP_BOOKS_KEY']) vi.stubEnv(name, 'set')
  const { root } = startTree({ command: process.execPath, args: ['-p', 'JSON.stringify(process.env)'], env: {} })
  const names = Object.keys(JSON.parse(await text(root.stdout)))
  expect(names.filter((name) => /^MCP_(LOOKOUT|BOOKS)_/.test(name))).toEqual(['MCP_BOOKS_KEY', 'MCP_LOOKOUT_PROCESS'])
})
