import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { LIMITS, MIB } from '../../lib/base/limits.ts'
import { type Lock, lockAsText, parseLock } from '../../lib/compare/lock/file.ts'
import { readInput } from '../input.ts'
import { UsageError } from '../output.ts'
import { replaceFile } from '../replace-file.ts'

/** An update starts from nothing where there is no lock yet. It never writes over a file that it cannot read. */
export async function readLock(path: string, update: boolean): Promise<Lock> {
  if (path === '-') throw new UsageError('--lock takes a file.')
  const { text } = existsSync(path) ? await readInput(path) : { text: '' }
  if (text.trim()) return parseLock(text, path)
  if (update) return new Map()
  throw new UsageError(`There is no lock at ${path} yet. Write it with --update.`)
}

/** The lock is replaced in one step, so that an interruption leaves the old one whole. */
export async function writeLock(path: string, lock: Lock): Promise<void> {
  // Git checks a file out with CRLF on Windows, and other line ends would show every line as changed.
  const usesCrlf = existsSync(path) && (await readInput(path)).text.includes('\r\n')
  const text = lockAsText(lock).replaceAll('\n', usesCrlf ? '\r\n' : '\n')
  if (Buffer.byteLength(text) > LIMITS.inputBytes) {
    throw new UsageError(`The lock would pass the limit of ${LIMITS.inputBytes / MIB} MiB, so ${path} was not written.`)
  }
  try {
    await mkdir(dirname(path), { recursive: true })
    replaceFile(path, text)
  } catch (error) {
    throw new UsageError(`Cannot write ${path} (${(error as NodeJS.ErrnoException).code}).`)
  }
}
