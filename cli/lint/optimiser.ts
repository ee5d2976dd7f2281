import { statSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { MIB } from '../../lib/base/limits.ts'

const LARGEST_SHORT_RUN = 2 * MIB

function sizeOf(path: string): number {
  try {
    const stats = statSync(path)
    return stats.isFile() ? stats.size : Infinity
  } catch {
    return Infinity
  }
}

/** A short run ends before V8's optimised code is ready, and compiling it takes a third of the CPU time. */
export function skipOptimiserForSmall(paths: readonly string[]): void {
  if (paths.reduce((sum, path) => sum + sizeOf(path), 0) <= LARGEST_SHORT_RUN) setFlagsFromString('--no-opt')
}
