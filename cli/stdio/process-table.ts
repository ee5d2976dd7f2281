import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'

export interface ProcessEntry {
  pid: number
  parent: number
  /** The id of its session's leader. `ps` knows only that of its process group. */
  leader: number
  /** Its id and its start time, since an id alone may be given to another process. */
  identity: string
}

/** Empty if the process has ended, is another user's, or the system has no /proc. */
function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

function entriesInProc(): ProcessEntry[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  return pids.flatMap((pid) => {
    const stat = readProc(pid, 'stat')
    const [state, parent, , leader, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    const entry = { pid: Number(pid), parent: Number(parent), leader: Number(leader), identity: `${pid} ${rest[15]}` }
    return state && state !== 'Z' ? [entry] : []
  })
}

function entriesOfPs(): ProcessEntry[] {
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart'].flatMap((name) => ['-o', `${name}=`])
  const { stdout } = spawnSync('ps', ['-A', ...columns], { encoding: 'utf8' })
  return (stdout ?? '').split('\n').flatMap((line) => {
    const [pid, parent, leader, state, ...start] = line.trim().split(/\s+/)
    const entry = { pid: Number(pid), parent: Number(parent), leader: Number(leader), identity: `${pid} ${start}` }
    return state && !state.startsWith('Z') ? [entry] : []
  })
}

/** The processes that run now. Slim containers have /proc but no `ps`, and macOS the reverse. */
export function processTable(): ProcessEntry[] {
  return existsSync('/proc/self/stat') ? entriesInProc() : entriesOfPs()
}

/** Whether a process was started with this variable. Only Linux tells. */
export function hasVariable(pid: number, name: string, value: string): boolean {
  return readProc(pid, 'environ').split('\0').includes(`${name}=${value}`)
}
