import { compare } from '../../lib/compare/index.ts'

export const BASE = 'eip155:8453'
export const SOLANA = 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp'
export const USDC = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913'
export const SELLER = '0x209693Bc6afc0C5328bA36FaF03C514EF312287C'
export const STRANGER = '0x1111111111111111111111111111111111111111'

export function evmOffer(more = {}) {
  const extra = { name: 'USD Coin', version: '2' }
  const terms = { amount: '10000', asset: USDC, payTo: SELLER, maxTimeoutSeconds: 60, extra }
  return { scheme: 'exact', network: BASE, ...terms, valid: true, ...more }
}

export function solanaOffer(more = {}) {
  return evmOffer({
    network: SOLANA,
    asset: 'EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v',
    payTo: '2wKupLR9q6wXYppw8Gr2NvWxKBUqm4PPJKkQfoxHDBg4',
    extra: { feePayer: 'EwWqGE4ZFKLofuestmU4LDdK7XM1N4ALgdZccwYugwGd' },
    ...more,
  })
}

export function paymentRequired(...options) {
  return { x402Version: 2, resource: { url: 'mcp://tool/forecast' }, options }
}

export function oauth(url = 'https://login.example') {
  const server = {
    url,
    issuer: url,
    authorizationEndpoint: `${url}/authorize`,
    tokenEndpoint: `${url}/token`,
    supportsPkceS256: true,
  }
  return { oauth: true, challenge: 'Bearer', scopes: ['read', 'write'], authorizationServers: [server], complete: true }
}

/** A report of a healthy server with a free tool, a paid one and one that was not called. */
export function report() {
  const search = {
    name: 'search',
    description: 'Finds a city by name.',
    annotations: { readOnlyHint: true, openWorldHint: false },
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'A name.' },
        limit: { type: 'integer', minimum: 1, maximum: 50, default: 10 },
        units: { type: 'string', enum: ['metric', 'imperial'] },
      },
      required: ['query', 'units'],
    },
    outputSchema: {
      type: 'object',
      properties: { city: { type: 'string' }, rank: { type: ['number', 'null'] } },
      required: ['city'],
    },
  }
  const plain = (name) => ({ name, description: `The ${name} tool.`, inputSchema: { type: 'object' } })
  return {
    formatVersion: 1,
    state: 'up',
    findings: [],
    categories: { isReachable: true, supportsMcp: true, hasTools: true, supportsX402: true },
    entries: {
      endpoint: 'https://weather.example/mcp',
      serverName: 'weather',
      serverVersion: '1.0.0',
      serverDescription: 'Weather data.',
      protocolVersion: '2025-11-25',
      capabilities: { tools: { listChanged: true }, prompts: {}, resources: { subscribe: true } },
      instructions: 'Search first.',
      tools: [search, plain('forecast'), plain('delete_alert')],
      prompts: [
        { name: 'brief', description: 'A brief.', arguments: [{ name: 'city', required: true }, { name: 'tone' }] },
      ],
      resources: [{ uri: 'file:///stations.csv', name: 'stations', mimeType: 'text/csv', size: 10 }],
      x402: { version: 2, networks: [BASE, SOLANA], perTool: { forecast: paymentRequired(evmOffer(), solanaOffer()) } },
      latency: { ping: 20, listTools: 30 },
      timestamp: '2026-01-01T00:00:00.000Z',
    },
    protocol: { transport: 'streamable-http', era: 'legacy', versions: ['2025-11-25'] },
    auth: null,
    resourceTemplates: [{ uriTemplate: 'city://{name}', name: 'city' }],
    coverage: {
      complete: { tools: true, prompts: true, resources: true, resourceTemplates: true },
      probed: ['search', 'forecast'],
      skipped: [{ name: 'delete_alert', reason: 'Its name says that it changes things.' }],
      inconclusive: [],
      credentials: [],
    },
  }
}

/** Turns a report into one of a server that could not be seen. */
export function shutOut(snapshot, state) {
  Object.assign(snapshot, { state, resourceTemplates: [], protocol: { transport: null, era: null, versions: [] } })
  snapshot.categories = { isReachable: state !== 'down', supportsMcp: false, hasTools: false, supportsX402: false }
  Object.assign(snapshot.entries, { serverName: null, serverVersion: null, protocolVersion: null, instructions: null })
  Object.assign(snapshot.entries, { capabilities: {}, tools: [], prompts: [], resources: [], x402: { perTool: {} } })
  Object.assign(snapshot.coverage, { probed: [], skipped: [] })
  for (const list of Object.keys(snapshot.coverage.complete)) snapshot.coverage.complete[list] = false
  return snapshot
}

function handlesOf(snapshot) {
  const { entries } = snapshot
  const [tool] = entries.tools
  const { options } = entries.x402.perTool.forecast
  return { snapshot, entries, tool, input: tool.inputSchema, output: tool.outputSchema, options }
}

/** The report after an edit, which is given its parts. */
export function edited(edit) {
  const snapshot = report()
  edit(handlesOf(snapshot))
  return snapshot
}

export function compareEdit(edit, editBefore = () => {}) {
  return compare({ before: edited(editBefore), after: edited(edit) })
}

export function withTools(tools) {
  return { categories: {}, entries: { timestamp: '2026-01-01T00:00:00.000Z', tools, x402: { perTool: {} } } }
}

export function compareSchemas(before, after, key = 'inputSchema') {
  return compare({ before: withTools([{ name: 't', [key]: before }]), after: withTools([{ name: 't', [key]: after }]) })
}

export const kindsOf = ({ changes }) => changes.map(({ kind }) => kind)
export const codesOf = ({ findings }) => findings.map(({ code }) => code)
