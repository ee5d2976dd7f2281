import { LOGIN_RETURN_PATH } from '../pages/login-path.ts'
import type { RouteExamples } from './example.ts'
import {
  COMPLIANCE,
  ENDPOINT,
  LOGIN_QUERY,
  MONITOR_TOKEN,
  ORIGIN,
  REPORT,
  SAMPLE_MONITOR_ID,
  TICKET,
  TIME,
  VERSION_ID,
  WEBHOOK_ID,
  WEBHOOK_URL,
} from './samples.ts'

const PUBLIC_STATUS = {
  health: 'healthy',
  reason: null,
  state: 'up',
  verdict: 'pass',
  tools: 4,
  stale: false,
  downSince: null,
  checkedAt: TIME,
  changedAt: null,
  version: VERSION_ID,
  approved: null,
  approvedVersion: null,
  approvedAt: null,
  uptime: 100,
}

const STATUS = {
  ...PUBLIC_STATUS,
  problem: null,
  unwatchedPrices: [],
  failures: 0,
  nextCheckAt: '2026-03-01T12:05:00.000Z',
}

const MONITOR = {
  formatVersion: 1,
  id: SAMPLE_MONITOR_ID,
  name: 'Lookout',
  endpoint: ENDPOINT,
  status: STATUS,
  headers: {},
  oauth: null,
  key: null,
  intervalSeconds: 300,
  failureThreshold: 2,
  fullIntervalSeconds: 86400,
  timeout: null,
  slowMs: null,
  probe: 'none',
  probeTools: [],
  targets: [],
  public: true,
  paused: false,
  approval: false,
  tags: [],
  watchResources: false,
  ignore: [],
  webhooks: [],
  createdAt: TIME,
  updatedAt: TIME,
  badgeUrl: `${ORIGIN}/badge/${SAMPLE_MONITOR_ID}.svg`,
  statusUrl: `${ORIGIN}/m/${SAMPLE_MONITOR_ID}`,
}

const WEBHOOK = { id: WEBHOOK_ID, url: WEBHOOK_URL, format: 'json', minImpact: 'safe', secret: 'whsec_fxBuzCsI…' }
const EVENT_ID = 'evt_93d79aafe314595f19aebb41b4b3e2d3'

const ATTEMPT = {
  formatVersion: 1,
  monitorId: SAMPLE_MONITOR_ID,
  webhookId: WEBHOOK_ID,
  eventId: EVENT_ID,
  eventType: 'webhook.test',
  attempt: 1,
  at: TIME,
  status: 'delivered',
  httpStatus: 204,
  error: null,
  nextAttemptAt: null,
}

const DOWN = {
  formatVersion: 1,
  id: EVENT_ID,
  type: 'server.down',
  timestamp: TIME,
  data: {
    monitorId: SAMPLE_MONITOR_ID,
    name: 'Lookout',
    endpoint: ENDPOINT,
    state: 'down',
    since: TIME,
    failures: 2,
    reason: 'The server answered 503.',
  },
}

const BADGE = { schemaVersion: 1, label: 'mcp', message: 'up · pass · 4 tools', color: 'brightgreen' }

const parameters = { id: SAMPLE_MONITOR_ID }
const ofWebhook = { ...parameters, webhookId: WEBHOOK_ID }

/** The examples of the routes of monitors, their webhooks and badges. */
export const MONITOR_EXAMPLES: RouteExamples = {
  'POST /v1/monitors': {
    body: { endpoint: ENDPOINT, name: 'Lookout', probe: 'none', public: true },
    answer: { token: MONITOR_TOKEN, ...MONITOR },
  },
  'GET /v1/monitors': {
    parameters: { order: 'worst', limit: 20 },
    answer: { total: 1, maxMonitors: 500, monitors: [MONITOR] },
  },
  'GET /v1/monitors/{id}': { parameters, answer: MONITOR },
  'PATCH /v1/monitors/{id}': {
    parameters,
    body: { webhooks: [{ url: WEBHOOK_URL }] },
    answer: { changed: ['webhooks'], ...MONITOR, webhooks: [WEBHOOK] },
  },
  'DELETE /v1/monitors/{id}': { parameters },
  'POST /v1/monitors/{id}/rotate': { parameters, answer: { token: 'mlt_123f640e…' } },
  'POST /v1/monitors/{id}/check': { parameters, answer: { events: [], report: REPORT } },
  'POST /api/mcp/{id}/inspect/compliance': { parameters, answer: COMPLIANCE },
  'GET /v1/monitors/{id}/events': { parameters: { ...parameters, limit: 10 }, answer: { events: [DOWN] } },
  'GET /v1/monitors/{id}/history': {
    parameters,
    answer: {
      checks: [
        { at: TIME, kind: 'full', state: 'up', verdict: 'pass', latencyMs: 6, requests: 30, partial: false, events: 0 },
      ],
    },
  },
  'GET /v1/monitors/{id}/versions': {
    parameters,
    answer: {
      versions: [
        { id: VERSION_ID, firstSeenAt: TIME, impact: 'none', current: true, approved: true, approvedAt: TIME },
      ],
      approvals: [{ version: VERSION_ID, at: TIME }],
    },
  },
  'GET /v1/monitors/{id}/snapshot': { parameters: { ...parameters, version: 'current' }, answer: REPORT },
  'GET /v1/monitors/{id}/compare': {
    parameters: { ...parameters, from: VERSION_ID, to: 'current', format: 'text' },
    type: 'text/plain',
    answer: 'info  CMP-006  compare\n  The price of 4 tools was not compared…\nNo changes…',
  },
  'GET /v1/monitors/{id}/uptime': {
    parameters: { ...parameters, days: 7 },
    answer: { days: [{ date: '2026-03-01', checks: 288, up: 288, degraded: 0, down: 0, p50Ms: 6, p95Ms: 46 }] },
  },
  'POST /v1/monitors/{id}/approve': {
    parameters,
    body: { version: VERSION_ID },
    answer: { ...MONITOR, status: { ...STATUS, approvedVersion: VERSION_ID, approvedAt: TIME } },
  },
  'GET /m/{id}.json': {
    parameters,
    answer: {
      id: SAMPLE_MONITOR_ID,
      name: 'Lookout',
      address: ORIGIN,
      health: 'healthy',
      approved: null,
      status: PUBLIC_STATUS,
    },
  },
  'POST /v1/monitors/{id}/oauth/begin': {
    parameters,
    body: { redirectUri: ORIGIN + LOGIN_RETURN_PATH },
    answer: { url: 'https://issuer.example/authorize?response_type=code&…', ticket: TICKET },
  },
  'POST /v1/monitors/{id}/oauth/finish': {
    parameters,
    body: { ticket: TICKET, query: LOGIN_QUERY },
    answer: { ...MONITOR, name: 'Books', endpoint: 'https://books.example/mcp', oauth: { clientId: 'a1b2c3' } },
  },
  'GET /v1/monitors/{id}/deliveries': { parameters, answer: { deliveries: [ATTEMPT] } },
  'POST /v1/monitors/{id}/webhooks/{webhookId}/test': { parameters: ofWebhook, answer: ATTEMPT },
  'POST /v1/monitors/{id}/webhooks/{webhookId}/rotate': {
    parameters: ofWebhook,
    answer: { ...WEBHOOK, url: 'https://hooks.example/***' },
  },
  'GET /badge/{id}.svg': { parameters, answer: `<svg …>\n  <title>mcp: ${BADGE.message}</title>\n  …\n</svg>` },
  'GET /badge/{id}.json': { parameters, answer: BADGE },
  'GET /badge': { parameters: { endpoint: ENDPOINT, format: 'json' }, answer: BADGE },
}
