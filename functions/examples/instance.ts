import { NAME, VERSION } from '../../lib/base/version.ts'
import { assetUrl } from '../pages/assets.ts'
import type { RouteExample, RouteExamples } from './example.ts'
import { EXPORT_PAGE, REPORT_ID, SAMPLE_MONITOR_ID, SIGNATURE } from './samples.ts'

const page = (title: string, parameters?: RouteExample['parameters']): RouteExample => ({
  parameters,
  answer: `<!doctype html><html lang="en">…<title>${title} · ${NAME}</title>…</html>`,
})

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" …>\n  <title>${NAME}</title>\n  …\n</svg>`

/** The examples of the routes about the instance itself, and of its pages. */
export const INSTANCE_EXAMPLES: RouteExamples = {
  'GET /healthz': { answer: { status: 'ok', version: VERSION } },
  'GET /v1/rules': {
    answer: {
      rules: [
        {
          code: 'VAL-201',
          severity: 'error',
          title: 'The endpoint is missing',
          fix: 'Give the full URL of the MCP endpoint, such as https://example.com/mcp.',
          page: '/docs/rules/VAL-201',
        },
      ],
    },
  },
  'POST /v1/qstash': { headers: { 'Upstash-Signature': SIGNATURE }, body: { checks: [SAMPLE_MONITOR_ID] } },
  'GET /v1/export': { answer: EXPORT_PAGE },
  'POST /v1/import': { body: EXPORT_PAGE, answer: { imported: [SAMPLE_MONITOR_ID], skipped: [], undecryptable: [] } },
  'GET /metrics': { answer: '…\n# TYPE mcp_lookout_monitors gauge\nmcp_lookout_monitors{state="up"} 1\n…' },
  'GET /openapi.json': { answer: { openapi: '3.1.0', info: { title: NAME, version: VERSION }, paths: {} } },
  'GET /': page('Validate an MCP server'),
  'GET /check': page('Check a message or a file'),
  'GET /r/{id}': page('…', { id: REPORT_ID }),
  'GET /m/{id}': page('Lookout', { id: SAMPLE_MONITOR_ID }),
  'GET /m/{id}/feed.atom': {
    parameters: { id: SAMPLE_MONITOR_ID },
    answer:
      '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n  …\n  <title type="text">Lookout</title>\n  …\n</feed>',
  },
  'GET /status': page('Status'),
  'GET /monitors': page('Monitors'),
  'GET /oauth/callback': page('Connect an account'),
  'GET /assets/{file}': {
    parameters: { file: assetUrl('icon.svg').replace('/assets/', '') },
    type: 'image/svg+xml',
    answer: ICON,
  },
  'GET /favicon.ico': { answer: ICON },
  'GET /docs': page('API reference'),
  'GET /docs/rules': page('Rules', { q: 'name' }),
  'GET /docs/rules/{code}': page('tool/name-length', { code: 'tool/name-length' }),
}
