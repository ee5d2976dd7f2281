import { type Command, Option } from 'commander'
import { LIMITS } from '../lib/base/limits.ts'
import { PROBE_POLICIES, type ProbePolicy } from '../lib/client/policy.ts'
import { UsageError } from './output.ts'
import { collect } from './repeatable.ts'

export interface LiveFlags {
  header?: string[]
  timeout?: number
  concurrency?: number
  probe?: ProbePolicy
  probeTool?: string[]
}

export interface LiveFlagOptions {
  headers?: Record<string, string>
  timeout?: number
  concurrency?: number
  probe?: ProbePolicy
  probeTools?: string[]
}

/** The flags of every command that connects to a server. */
export function withConnectionFlags(command: Command): Command {
  return command
    .option('-H, --header <header>', "a header for the server, as 'Name: value' (repeatable)", collect)
    .option('--timeout <ms>', `for one request (default: ${LIMITS.defaultTimeoutMs})`, Number)
    .option('--concurrency <n>', `requests in flight at once (default: ${LIMITS.inFlight})`, Number)
}

/** Those, and the choice of tools to call. */
export function withLiveFlags(command: Command): Command {
  return withConnectionFlags(command)
    .addOption(
      new Option('--probe <policy>', 'which tools to call, without payment, to find prices').choices(PROBE_POLICIES),
    )
    .option('--probe-tool <name>', 'call this tool too, even if it may change things (repeatable)', collect)
}

function parseHeader(line: string): [string, string] {
  const colon = line.indexOf(':')
  // The line is not quoted, since it is probably a secret.
  if (colon < 1) throw new UsageError("--header takes 'Name: value', and one has no name before a colon.")
  return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()]
}

export function liveOptions({ header, timeout, concurrency, probe, probeTool }: LiveFlags): LiveFlagOptions {
  return {
    headers: header && Object.fromEntries(header.map(parseHeader)),
    timeout,
    concurrency,
    probe,
    probeTools: probeTool,
  }
}
