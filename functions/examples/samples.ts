// The values that several examples share.

/** Stands for the instance's address. The API reference puts the real one in its place. */
export const ORIGIN = 'https://lookout.example'

/** The examples check the instance's own MCP server, so that pasting one troubles nobody else. */
export const ENDPOINT = `${ORIGIN}/mcp`

export const TIME = '2026-03-01T12:00:00.000Z'
export const SAMPLE_MONITOR_ID = 'mon_0f923bbd6077714290811af7'
export const MONITOR_TOKEN = 'mlt_56e9a8a0…'
export const VERSION_ID = 'ver_e6dd5a0adb329f265f99b53031a7f7e9'
export const WEBHOOK_ID = 'wh_a368b9e0ca89d031'
export const WEBHOOK_URL = 'https://hooks.example/lookout'
export const REPORT_ID = 'q8Zr2mQv7LpXk9Ta4WcY1g'
export const RECEIPT = 'the-receipt'
export const TICKET = 'the-ticket'
export const LOGIN_QUERY = '?code=the-code&state=the-state'
export const SIGNATURE = 'the-signature'

export const REPORT = {
  formatVersion: 1,
  verdict: 'pass',
  state: 'up',
  status: false,
  findings: [
    {
      code: 'compliance/invalid_cursor',
      severity: 'info',
      location: 'mcp',
      message: 'An invalid cursor should get error -32602, but the server answered a result.',
    },
  ],
  categories: {
    isReachable: true,
    supportsMcp: true,
    hasTools: true,
    hasResources: false,
    hasPrompts: false,
    supportsX402: false,
    hasValidPaymentRequirements: false,
    supportsExactScheme: false,
    supportsEvm: false,
    supportsSolana: false,
    supportsTasks: false,
    supportsMcpApps: false,
  },
  entries: {
    endpoint: ENDPOINT,
    serverName: 'mcp-lookout',
    serverVersion: '0.1.0',
    serverDescription: null,
    protocolVersion: '2026-07-28',
    capabilities: { tools: { listChanged: false } },
    instructions: 'Results quote the servers and files that were checked.',
    tools: [{ name: 'validate', inputSchema: { type: 'object' } }],
    resources: [],
    prompts: [],
    x402: { version: null, restrictedCalls: [], paymentOptions: [], networks: [], schemes: [], perTool: {} },
    latency: { ping: 16, listTools: 15 },
    timestamp: TIME,
  },
  protocol: { transport: 'streamable-http', era: 'dual', versions: ['2026-07-28', '2025-11-25'] },
  auth: null,
  resourceTemplates: [],
  coverage: {
    complete: { tools: true, resources: true, resourceTemplates: true, prompts: true },
    probed: [],
    skipped: [{ name: 'validate', reason: 'the probe policy is "none"' }],
    inconclusive: [],
    credentials: [],
  },
}

export const COMPLIANCE = {
  endpoint: ENDPOINT,
  suite: 'core',
  state: 'up',
  summary: { pass: 6, warn: 0, fail: 0, skip: 0, total: 6 },
  results: [
    {
      id: 'initialize',
      label: 'MCP handshake',
      status: 'pass',
      message: 'Both eras: server/discover answered for 2026-07-28.',
      rationale: 'Every client starts here…',
      spec: 'https://modelcontextprotocol.io/specification/2026-07-28/server/discover',
      request: { method: 'POST', url: ENDPOINT, headers: { 'content-type': 'application/json' }, body: '{…}' },
      response: { status: 200, headers: { 'content-type': 'application/json' }, body: '{…}' },
      latencyMs: 11,
      curl: 'curl -sS -g -m 10 -i -X POST …',
    },
  ],
  startedAt: TIME,
  finishedAt: TIME,
}

export const EXPORT_PAGE = {
  formatVersion: 1,
  exportedAt: TIME,
  monitors: [
    {
      id: SAMPLE_MONITOR_ID,
      core: {
        settings: { formatVersion: 1 },
        state: { formatVersion: 1 },
        checks: [],
        baseline: { revision: 1, gzip: 'H4sIAAAA…' },
      },
      deliveries: [],
      events: [],
      attempts: [],
      checksum: 'ebc1de63…',
    },
  ],
}

/** What only the reader can know. A curl line has a shell variable in the place of each sample. */
export const VARIABLES: Record<string, { sample: string | object; about: string }> = {
  REPORT: { sample: REPORT, about: 'the answer of `POST /v1/validate`' },
  PAGE: { sample: EXPORT_PAGE, about: 'an answer of `GET /v1/export` (send a large one with `-d @page.json`)' },
  MONITOR_ID: { sample: SAMPLE_MONITOR_ID, about: 'the `id` that `POST /v1/monitors` gave' },
  VERSION_ID: { sample: VERSION_ID, about: "the monitor's `status.version`" },
  WEBHOOK_ID: { sample: WEBHOOK_ID, about: "the `id` of one of the monitor's `webhooks`" },
  WEBHOOK_URL: { sample: WEBHOOK_URL, about: 'the URL of your receiver' },
  REPORT_ID: { sample: REPORT_ID, about: 'the `id` that `POST /v1/reports` gave' },
  RECEIPT: { sample: RECEIPT, about: 'the header `report-receipt` that came with the report' },
  TICKET: { sample: TICKET, about: 'the `ticket` that began the login' },
  LOGIN_QUERY: { sample: LOGIN_QUERY, about: 'the query with which the browser came back' },
  SIGNATURE: { sample: SIGNATURE, about: "QStash's signature of this body" },
}
