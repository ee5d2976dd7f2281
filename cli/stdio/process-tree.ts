import { type ChildProcessWithoutNullStreams, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { spawn } from 'cross-spawn'
import type { Launch } from './launch.ts'
import { hasVariable, type ProcessEntry, processTable } from './process-table.ts'

const IS_WINDOWS = process.platform === 'win32'
/** Each start gets a value of its own, which its descendants inherit. */
const MARK = 'MCP_LOOKOUT_PROCESS'

/** A server's process, and all that it starts. */
export interface ProcessTree {
  root: ChildProcessWithoutNullStreams
  /** The ids of those that still run. One that was seen here is still found once its parent has ended. */
  members(): number[]
  /** Gives whether any was left to signal. */
  signal(signal: 'SIGTERM' | 'SIGKILL'): boolean
}

/** The processes that may adopt an orphan of ours: the first one, ourselves and our ancestors. */
function adoptersIn(table: ProcessEntry[]): Set<number> {
  const adopters = new Set([1, process.pid])
  for (const adopter of adopters) adopters.add(table.find(({ pid }) => pid === adopter)?.parent ?? 1)
  return adopters
}

function kill(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal)
  } catch {
    // It has ended already.
  }
}

/** Starts the server as the leader of a new session, where the system has them. */
export function startTree({ command, args, env, cwd }: Launch): ProcessTree {
  // Our own credentials, for an instance or an issuer, are none of the server's business.
  const { MCP_LOOKOUT_TOKEN: _token, MCP_LOOKOUT_CLIENT_SECRET: _secret, ...inherited } = process.env
  const mark = randomUUID()
  const options = { cwd, env: { ...inherited, ...env, [MARK]: mark }, detached: !IS_WINDOWS, windowsHide: true }
  const root = spawn(command, args, options)
  const seen = new Set<string>()
  let isIdReused = false
  const running = (): number[] =>
    root.pid !== undefined && root.exitCode === null && root.signalCode === null ? [root.pid] : []

  function members(): number[] {
    if (IS_WINDOWS || root.pid === undefined) return running()
    const table = processTable()
    const adopters = adoptersIn(table)
    const family = new Set(running())
    isIdReused ||= family.size === 0 && table.some(({ pid }) => pid === root.pid)
    for (const { pid, parent, leader, identity } of table) {
      // The mark alone is not enough, since a server may hand its environment to a program such as tmux.
      const isOrphan = adopters.has(parent) && hasVariable(pid, MARK, mark)
      if (isOrphan || seen.has(identity) || (leader === root.pid && !isIdReused)) family.add(pid)
    }
    for (const member of family) for (const { pid, parent } of table) if (parent === member) family.add(pid)
    for (const { pid, identity } of table) if (family.has(pid)) seen.add(identity)
    return [...family]
  }

  function signal(name: NodeJS.Signals): boolean {
    const pids = members()
    for (const pid of pids) {
      if (IS_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'])
      else kill(pid, name)
    }
    // The group holds any child that the list missed. A second SIGTERM would make some skip their clean-up.
    const toGroup = name === 'SIGKILL' || pids.length === 0
    if (toGroup && !IS_WINDOWS && !isIdReused && root.pid) kill(-root.pid, name)
    return pids.length > 0
  }

  return { root, members, signal }
}
