import { createReadStream, readFileSync, statSync } from 'node:fs'
import { LIMITS, MIB } from '../lib/base/limits.ts'
import { type DecodedText, decodeText } from '../lib/base/parse/decode.ts'
import { UsageError } from './output.ts'

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
}

export function inputName(path: string): string {
  return path === '-' ? 'standard input' : path
}

export function unreadable(path: string, { code, message }: NodeJS.ErrnoException): UsageError {
  return new UsageError(`Cannot read ${inputName(path)}: ${CAUSES[code ?? ''] ?? message}.`)
}

async function readPipe(pipe: AsyncIterable<Buffer>): Promise<Uint8Array | undefined> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of pipe) {
    size += chunk.length
    if (size > LIMITS.inputBytes) return undefined
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** Undefined past the limit. A plain file is read in one call, which is much quicker than setting up a stream. */
async function readBytes(path: string): Promise<Uint8Array | undefined> {
  if (path === '-') return readPipe(process.stdin)
  const stats = statSync(path)
  if (!stats.isFile()) return readPipe(createReadStream(path))
  return stats.size > LIMITS.inputBytes ? undefined : readFileSync(path)
}

/** Reads a file, or standard input for `-`. */
export async function readInput(path: string): Promise<DecodedText> {
  const bytes = await readBytes(path).catch((error) => {
    throw unreadable(path, error)
  })
  if (!bytes) throw new UsageError(`${inputName(path)} is larger than the limit of ${LIMITS.inputBytes / MIB} MiB.`)
  return decodeText(bytes)
}
