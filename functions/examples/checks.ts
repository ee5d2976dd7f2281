import type { RouteExamples } from './example.ts'
import { COMPLIANCE, ENDPOINT, ORIGIN, RECEIPT, REPORT, REPORT_ID, TIME } from './samples.ts'

const snapshot = (...names: string[]): object => ({
  categories: {},
  entries: { tools: names.map((name) => ({ name })), timestamp: TIME },
})

const noLists = { added: [], removed: [], modified: [] }
const noFields = { changed: {} }

/** The examples of the routes that check a server or a text once, and of those that share a report. */
export const CHECK_EXAMPLES: RouteExamples = {
  'GET /v1/validate': {
    parameters: { endpoint: ENDPOINT, probe: 'none', format: 'text' },
    type: 'text/plain',
    answer: `PASS  ${ENDPOINT}\nThe server answers. We tried 0 of 4 tools.\n\nServer      mcp-lookout 0.1.0\n…`,
  },
  'POST /v1/validate': { body: { endpoint: ENDPOINT, probe: 'none' }, answer: REPORT },
  'POST /v1/compliance': { body: { endpoint: ENDPOINT }, answer: COMPLIANCE },
  'POST /v1/compare': {
    body: { before: snapshot('find_books'), after: snapshot() },
    answer: {
      impact: 'breaking',
      hasChanges: true,
      changes: [
        {
          kind: 'tool-removed',
          impact: 'breaking',
          subjectType: 'tool',
          subject: 'find_books',
          path: '',
          message: 'Tool "find_books": it was removed, so requests for it fail.',
        },
      ],
      status: true,
      findings: [],
      diff: {
        server: noFields,
        capabilities: { added: {}, removed: {}, modified: {} },
        tools: { ...noLists, removed: ['find_books'] },
        prompts: noLists,
        resources: noLists,
        resourceTemplates: noLists,
        x402: { toolsAdded: [], toolsRemoved: [], toolsModified: [], changed: {} },
        auth: noFields,
        latency: noFields,
        categories: noFields,
      },
      tokens: { before: { total: 7, byTool: { find_books: 7 } }, after: { total: 0, byTool: {} } },
    },
  },
  'POST /v1/lint': {
    body: { text: '{"name":"books.find","inputSchema":{"type":"object","properties":{}}}', targets: ['openai'] },
    answer: {
      type: 'tools',
      verdict: 'fail',
      findings: [
        {
          code: 'provider/name-pattern',
          severity: 'error',
          location: 'name',
          message: 'The name "books.find" does not match ^[a-zA-Z0-9_-]+$. OpenAI refuses it.',
          target: 'openai',
          line: 1,
          column: 2,
        },
      ],
      fit: { targets: ['openai'], rows: [{ tool: 'books.find', verdicts: ['fail'] }] },
    },
  },
  'POST /v1/message': {
    body: { text: '{"jsonrpc":"2.0","id":null,"method":"ping"}', protocolVersion: '2025-11-25' },
    answer: {
      verdict: 'fail',
      findings: [
        {
          code: 'message/id',
          severity: 'error',
          location: '$.id',
          message: '`id` is null, but MCP 2025-11-25 requires a string or an integer, so the receiver may reject it.',
          fix: 'Make it a string or an integer.',
        },
      ],
    },
  },
  'POST /v1/higress': {
    body: { text: 'server: {}' },
    answer: {
      isValid: false,
      error: 'server.name is missing or empty, so Higress will not load the config.',
      serverName: '',
      isComposed: false,
      findings: [
        {
          code: 'higress/server-name-required',
          severity: 'error',
          location: 'server.name',
          message: 'server.name is missing or empty, so Higress will not load the config.',
          fix: 'Set server.name.',
        },
      ],
    },
  },
  'POST /mcp': {
    body: { jsonrpc: '2.0', id: 1, method: 'ping' },
    type: 'text/event-stream',
    answer: 'event: message\ndata: {"result":{},"jsonrpc":"2.0","id":1}',
  },
  'POST /v1/reports': {
    body: { report: REPORT, receipt: RECEIPT },
    answer: { id: REPORT_ID, url: `${ORIGIN}/r/${REPORT_ID}`, expiresAt: '2026-03-31T12:00:00.000Z' },
  },
  'GET /v1/reports/{id}': { parameters: { id: REPORT_ID }, answer: REPORT },
  'DELETE /v1/reports/{id}': { parameters: { id: REPORT_ID } },
}
