import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../support/needs.ts'

export const SERVERS = join(ROOT, 'test/servers/stdio')
export const nodeServer = (file: string, ...args: string[]) => [
  process.execPath,
  '--no-warnings',
  join(SERVERS, file),
  ...args,
]
export const planted = (...faults: string[]) => nodeServer('planted.ts', ...faults)

/** Each error and warning, as "severity code". */
export const faultsOf = ({ findings }) => [
  ...new Set(findings.filter(({ severity }) => severity !== 'info').map(({ severity, code }) => `${severity} ${code}`)),
]

export function isRunning(pid: number) {
  try {
    process.kill(pid, 0)
    // A container's first process may leave ended orphans unreaped.
    return !existsSync('/proc/self') || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}
