import { createReadStream } from 'node:fs'
import { Readable } from 'node:stream'
import { readAtMost } from '../lib/bytes.ts'
import { LIMITS, MIB } from '../lib/limits.ts'
import { type DecodedText, decodeText } from '../lib/parse/decode.ts'
import { UsageError } from './output.ts'

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
}

export function inputName(path: string): string {
  return path === '-' ? 'standard input' : path
}

/** Reads a file, or standard input for `-`. */
export async function readInput(path: string): Promise<DecodedText> {
  const source = Readable.toWeb(path === '-' ? process.stdin : createReadStream(path)) as ReadableStream<Uint8Array>
  const bytes = await readAtMost(source, LIMITS.inputBytes).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot read ${inputName(path)}: ${CAUSES[code ?? ''] ?? message}.`)
  })
  if (!bytes) throw new UsageError(`${inputName(path)} is larger than the limit of ${LIMITS.inputBytes / MIB} MiB.`)
  return decodeText(bytes)
}
