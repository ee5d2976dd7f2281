import { MODERN, specUrl } from '../../model/revisions.ts'
import { defineRules } from '../../model/rule.ts'

const STDIO_SPEC = specUrl(MODERN, 'basic/transports/stdio')

/** The rules about the process of a stdio server. */
export const STDIO = defineRules(
  { family: 'stdio', severity: 'error', source: STDIO_SPEC },
  {
    strayOutput: {
      code: 'stdio/stdout-text',
      title: 'Text that is no MCP message is written to stdout',
      fix: 'Log to stderr, and write each message on one line. A wrapper such as "npm run" needs --silent.',
    },
    unaskedReply: {
      code: 'stdio/unasked-reply',
      title: 'A notification is answered, or a request is answered twice',
      fix: 'Write nothing for a message that has no id, and one response for each that has one.',
    },
    notUtf8: {
      code: 'stdio/not-utf8',
      title: 'The output is not UTF-8',
      fix: "Write stdout as UTF-8, whatever the system's code page is. In Python, set PYTHONUTF8=1.",
    },
    exited: {
      code: 'stdio/exited',
      title: 'The process exits in the middle of a session',
      fix: 'Catch the failure, and answer the request with a JSON-RPC error.',
    },
    discoverFatal: {
      code: 'stdio/discover-fatal',
      severity: 'warning',
      title: 'server/discover makes the process exit or hang',
      fix: 'Answer an unknown request before initialize with a JSON-RPC error, and keep reading.',
    },
    outlivesInput: {
      code: 'stdio/outlives-input',
      severity: 'warning',
      title: 'The process keeps running after its input is closed',
      fix: 'When stdin ends, stop your timers and connections, or exit.',
    },
    needsCredentials: {
      code: 'stdio/needs-credentials',
      severity: 'info',
      title: 'The server wants credentials',
      fix: 'Give them in its environment, with --env NAME=VALUE or --env-file FILE (env).',
    },
  },
)
