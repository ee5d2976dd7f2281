import type { Severity } from '../../model/finding.ts'
import { MODERN, specUrl } from '../../model/revisions.ts'
import { NOTHING_TO_FIX, type Rule } from '../../model/rule.ts'

function rule(code: string, severity: Severity, title: string, fix: string, page?: string): Rule {
  return { code, severity, title, fix, ...(page && { source: specUrl(MODERN, page) }) }
}

const TRANSPORT = 'basic/transports/streamable-http'

/** What the connection, the lists and the choice of tools can give. */
export const CONNECTION = {
  unreachable: rule(
    'CON-201',
    'error',
    'The server is not reachable',
    'Check the URL, and that the server is running.',
  ),
  handshake: rule(
    'CON-204',
    'error',
    'The handshake failed',
    'Check that the URL is the MCP endpoint itself, which often ends in /mcp or /sse.',
    'basic/versioning',
  ),
  toolsFailed: rule(
    'CON-208',
    'warning',
    'tools/list failed',
    'Answer tools/list, or stop declaring tools.',
    'server/tools',
  ),
  toolsMalformed: rule(
    'CON-209',
    'warning',
    'The reply to tools/list is malformed',
    'Answer with { "tools": [...] }, each entry an object with a name and an inputSchema.',
    'server/tools',
  ),
  resourcesFailed: rule(
    'CON-210',
    'info',
    'A list of resources could not be read',
    'Answer the list, or stop declaring resources.',
    'server/resources',
  ),
  promptsFailed: rule(
    'CON-211',
    'info',
    'prompts/list could not be read',
    'Answer prompts/list, or stop declaring prompts.',
    'server/prompts',
  ),
  blocked: rule(
    'CON-212',
    'warning',
    'Blocked at the edge by a bot wall',
    'If the server is yours, exempt its MCP path from bot protection: MCP clients are not browsers.',
    TRANSPORT,
  ),
  throttled: rule('CON-213', 'info', 'The server limits our rate', 'Try again later, or with a lower concurrency.'),
  limit: rule(
    'CON-214',
    'warning',
    'A list is past one of our limits',
    'Serve smaller pages or fewer entries, and end the last page with no nextCursor.',
  ),
  stopped: rule('CON-215', 'info', 'We stopped before we had seen everything', 'Try again, with a longer timeout.'),
  cursorRepeats: rule(
    'CON-216',
    'warning',
    'The pages of a list never end',
    'Leave nextCursor out of the last page.',
    'server/utilities/pagination',
  ),
  plainHttp: rule('CON-217', 'warning', 'A public endpoint uses plain HTTP', 'Serve the endpoint over HTTPS.'),
  paywalled: rule(
    'CON-218',
    'info',
    'The endpoint itself asks for payment',
    'If the server is yours, charge for tool calls only, so that clients can connect and see what they would pay for.',
  ),
  foreignVersions: rule(
    'CON-219',
    'info',
    'The server speaks only revisions that we do not',
    'Upgrade mcp-lookout.',
    'basic/versioning',
  ),
  noTools: rule('PRB-005', 'info', 'There are no tools to probe', NOTHING_TO_FIX),
  noSuchTool: rule(
    'PRB-020',
    'warning',
    'A tool that was asked for is not listed',
    'Check the name given with --probe-tool (probeTools).',
  ),
} as const
