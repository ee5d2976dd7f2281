import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import * as z from 'zod'

// A small stdio server to try mcp-lookout on.

const TITLES = ['Moby-Dick', 'The Time Machine', 'Treasure Island']

serveStdio(() => {
  const server = new McpServer({ name: 'example-books', version: '1.0.0' })
  server.registerTool(
    'find_books',
    {
      description: 'Finds books by a word of their title.',
      inputSchema: z.object({ word: z.string().describe('A word of the title.') }),
      annotations: { readOnlyHint: true },
    },
    ({ word }) => ({ content: [{ type: 'text', text: TITLES.filter((title) => title.includes(word)).join('\n') }] }),
  )
  return server
})
