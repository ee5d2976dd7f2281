import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { expect, it } from 'vitest'
import { check, open, text, tool } from './support.ts'

async function losesTools(tools) {
  const info = { name: 'test', version: '1' }
  const server = new Server(info, { capabilities: { tools: {} } })
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }))
  const client = new Client(info)
  const [near, far] = InMemoryTransport.createLinkedPair()
  await Promise.all([server.connect(far), client.connect(near)])
  const [{ status }] = await Promise.allSettled([client.listTools()])
  await client.close()
  return status === 'rejected'
}

const loose = { ...text, pattern: '^isbn\\:[0-9]+$' }

it.each([
  ['error', { outputSchema: open({ a: loose }) }],
  ['error', { outputSchema: open({ a: { ...text, pattern: '(?P<n>a)' } }) }],
  ['error', { outputSchema: open({}, { patternProperties: { '^a\\_': text } }) }],
  ['error', { outputSchema: open({ a: { $ref: '#/$defs/B' } }, { $defs: { B: loose } }) }],
  ['warning', { outputSchema: open({ a: text }, { $defs: { B: loose } }) }],
  ['warning', { inputSchema: open({ a: loose }) }],
  [undefined, { outputSchema: open({ a: { ...text, pattern: '^isbn:\\/[0-9\\-]+$' } }) }],
])('a pattern gives %s, and is an error just where SDK 1 loses every tool (%#)', async (severity, fields) => {
  const tools = [tool(fields)]
  expect(check(tools).find(({ code }) => code === 'tool/schema-pattern-syntax')?.severity).toBe(severity)
  expect(await losesTools(tools)).toBe(severity === 'error')
})
