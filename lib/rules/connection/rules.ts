import { LATEST_LEGACY, MODERN, specUrl } from '../../model/revisions.ts'
import { defineRules, NOTHING_TO_FIX } from '../../model/rule.ts'

const TRANSPORT = specUrl(MODERN, 'basic/transports/streamable-http')

/** The rules about reaching a server, reading its lists and choosing the tools to call. */
export const CONNECTION = defineRules(
  { family: 'connection', severity: 'warning' },
  {
    unreachable: {
      code: 'CON-201',
      severity: 'error',
      title: 'The server is not reachable',
      fix: 'Check the URL, and that the server is running.',
    },
    handshake: {
      code: 'CON-204',
      severity: 'error',
      title: 'The handshake failed',
      source: specUrl(MODERN, 'basic/versioning'),
      fix: 'Check that the URL is the MCP endpoint itself, which often ends in /mcp or /sse.',
    },
    toolsFailed: {
      code: 'CON-208',
      title: 'tools/list failed',
      source: specUrl(MODERN, 'server/tools'),
      fix: 'Answer tools/list, or stop declaring tools.',
    },
    toolsMalformed: {
      code: 'CON-209',
      title: 'The reply to tools/list is malformed',
      source: specUrl(MODERN, 'server/tools'),
      fix: 'Answer with { "tools": [...] }, each entry an object with a name and an inputSchema.',
    },
    resourcesFailed: {
      code: 'CON-210',
      severity: 'info',
      title: 'A list of resources could not be read',
      source: specUrl(MODERN, 'server/resources'),
      fix: 'Answer the list, or stop declaring resources.',
    },
    promptsFailed: {
      code: 'CON-211',
      severity: 'info',
      title: 'prompts/list could not be read',
      source: specUrl(MODERN, 'server/prompts'),
      fix: 'Answer prompts/list, or stop declaring prompts.',
    },
    blocked: {
      code: 'CON-212',
      title: 'Blocked at the edge by a bot wall',
      source: TRANSPORT,
      fix: 'If the server is yours, exempt its MCP path from bot protection: MCP clients are not browsers.',
    },
    throttled: {
      code: 'CON-213',
      severity: 'info',
      title: 'The server limits our rate',
      source: 'https://www.rfc-editor.org/rfc/rfc6585#section-4',
      fix: 'Try again later, or with a lower concurrency.',
    },
    limit: {
      code: 'CON-214',
      title: 'A list is past one of our limits',
      fix: 'Serve smaller pages or fewer entries, and end the last page with no nextCursor.',
    },
    stopped: {
      code: 'CON-215',
      severity: 'info',
      title: 'We stopped before we had seen everything',
      fix: 'Try again, with a longer timeout.',
    },
    cursorRepeats: {
      code: 'CON-216',
      title: 'The pages of a list never end',
      source: specUrl(MODERN, 'server/utilities/pagination'),
      fix: 'Leave nextCursor out of the last page.',
    },
    plainHttp: {
      code: 'CON-217',
      title: 'A public endpoint uses plain HTTP',
      fix: 'Serve the endpoint over HTTPS.',
    },
    paywalled: {
      code: 'CON-218',
      severity: 'info',
      title: 'The endpoint itself asks for payment',
      fix: 'If the server is yours, charge for tool calls only, so that clients can connect and see what they would pay for.',
    },
    foreignVersions: {
      code: 'CON-219',
      severity: 'info',
      title: 'The server speaks only revisions that we do not',
      source: specUrl(MODERN, 'basic/versioning'),
      fix: 'Upgrade mcp-lookout.',
    },
    died: {
      code: 'CON-220',
      severity: 'error',
      title: 'The server stopped answering during the check',
      fix: "Look in the server's log for a crash on that request, and start the server again.",
    },
    sessionUnknown: {
      code: 'CON-221',
      severity: 'error',
      title: 'The server does not know its own sessions',
      source: specUrl(LATEST_LEGACY, 'basic/transports#session-management'),
      fix: 'Run the server without sessions, share them between replicas, or route requests by Mcp-Session-Id.',
    },
    notUtf8: {
      code: 'CON-222',
      severity: 'error',
      title: 'A reply is not UTF-8',
      source: specUrl(LATEST_LEGACY, 'basic/transports'),
      fix: "Write every message as UTF-8, whatever the platform's default encoding is.",
    },
    hostRefused: {
      code: 'CON-223',
      severity: 'error',
      title: 'The server refuses its own host name',
      source: specUrl(MODERN, 'basic/transports/streamable-http#security-%26-endpoint'),
      fix: "Add this name to the server's allowed hosts. Behind a proxy, check which Host header the proxy passes on.",
    },
    noTools: {
      code: 'PRB-005',
      family: 'tool-call',
      severity: 'info',
      title: 'There are no tools to probe',
      fix: NOTHING_TO_FIX,
    },
    noSuchTool: {
      code: 'PRB-020',
      family: 'tool-call',
      title: 'A tool that was asked for is not listed',
      fix: 'Check the name given with --probe-tool (probeTools).',
    },
  },
)
