import { parseBoundedJson } from '../../lib/base/json/bounded.ts'
import { isObject } from '../../lib/base/json/value.ts'
import { MIB } from '../../lib/base/limits.ts'
import { type Child, startChild, within } from '../stdio/child.ts'
import type { Environment, Launch } from '../stdio/launch.ts'

// Claude Code's `headersHelper` is a shell command that prints a server's headers as JSON.

/** As long as Claude Code waits. */
const HELPER_SECONDS = 10

/** `failure` is a clause such as "exited with code 1". It repeats nothing that the helper printed, which may be a secret. */
export type HelperOutcome = { headers: Record<string, string> } | { failure: string }

/** The helper gets no input, so that one which asks a question ends at once. */
export function helperLaunch(commandLine: string, cwd: string, env: Environment): Launch {
  if (process.platform !== 'win32')
    return { command: '/bin/sh', args: ['-c', `exec </dev/null\n${commandLine}`], cwd, env }
  // As an argument, the line would get its quotes escaped in a way that cmd does not undo.
  const args = ['/d', '/c', '%MCP_LOOKOUT_HELPER%']
  return { command: 'cmd.exe', args, cwd, env: { ...env, MCP_LOOKOUT_HELPER: commandLine } }
}

function headersIn(output: string): HelperOutcome {
  const reading = parseBoundedJson(output.trim())
  const value = reading.ok ? reading.value : undefined
  const isHeaders = isObject(value) && Object.values(value).every((one) => typeof one === 'string')
  return isHeaders ? { headers: value as Record<string, string> } : { failure: 'printed no JSON object of strings' }
}

export async function runHeadersHelper(launch: Launch, signal?: AbortSignal): Promise<HelperOutcome> {
  const chunks: Buffer[] = []
  let bytes = 0
  let child: Child | undefined
  const ended = new Promise<HelperOutcome>((resolve) => {
    signal?.addEventListener('abort', () => resolve({ failure: 'was cancelled' }))
    child = startChild(launch, {
      stdout(chunk) {
        bytes += chunk.length
        if (bytes > MIB) resolve({ failure: 'printed more than 1 MiB' })
        else chunks.push(chunk)
      },
      stderr: () => {},
      exit: (how) =>
        resolve(how === 'exited with code 0' ? headersIn(Buffer.concat(chunks).toString()) : { failure: how }),
      startFailure: (cause) => resolve({ failure: `did not start: ${cause}` }),
    })
  })
  const outcome = await within(HELPER_SECONDS * 1000, ended)
  await child?.stop(0)
  return outcome ?? { failure: `did not end within ${HELPER_SECONDS} seconds` }
}
