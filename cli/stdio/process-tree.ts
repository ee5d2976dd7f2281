import { type ChildProcess, type ChildProcessWithoutNullStreams, spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { spawn } from 'cross-spawn'
import type { Launch } from './launch.ts'

const IS_WINDOWS = process.platform === 'win32'

/** Starts the server as the leader of a new process group, where the system has them. */
export function startTree({ command, args, env, cwd }: Launch): ChildProcessWithoutNullStreams {
  // Our own credentials, for an instance or an issuer, are none of the server's business.
  const { MCP_LOOKOUT_TOKEN: _token, MCP_LOOKOUT_CLIENT_SECRET: _secret, ...inherited } = process.env
  return spawn(command, args, { cwd, env: { ...inherited, ...env }, detached: !IS_WINDOWS, windowsHide: true })
}

function parentInProc(pid: string): number {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    return Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2])
  } catch {
    // It ended while the list was read.
    return 0
  }
}

/** Each process with its parent. Slim containers have /proc but no `ps`, and macOS the reverse. */
function processTable(): number[][] {
  if (existsSync('/proc/self/stat')) {
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .map((pid) => [Number(pid), parentInProc(pid)])
  }
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' })
  return (stdout ?? '').split('\n').map((line) => line.trim().split(/\s+/).map(Number))
}

function descendantsOf(root: number): number[] {
  const table = processTable()
  const family = new Set([root])
  for (const member of family) {
    for (const [pid, parent] of table) if (pid && parent === member) family.add(pid)
  }
  return [...family].slice(1)
}

/**
 * Gives a function that signals a child, its process group, and descendants that left the group.
 * Those are listed now, since they cannot be traced once their parent has ended.
 */
export function treeSignaller(child: ChildProcess): (signal: 'SIGTERM' | 'SIGKILL') => void {
  const { pid } = child
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null
  if (pid === undefined) return () => {}
  if (IS_WINDOWS) return () => void (isRunning() && spawnSync('taskkill', ['/pid', String(pid), '/T', '/F']))
  const targets = [-pid, ...(isRunning() ? descendantsOf(pid) : [])]
  return (signal) => {
    for (const target of targets) {
      try {
        process.kill(target, signal)
      } catch {
        // It has ended already.
      }
    }
  }
}
