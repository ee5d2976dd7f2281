import { appendFileSync, closeSync, createReadStream, openSync, renameSync, statSync, truncateSync } from 'node:fs'
import { parseBoundedJson } from '../../lib/base/json/bounded.ts'
import { dig } from '../../lib/base/json/value.ts'
import { MIB } from '../../lib/base/limits.ts'
import { decodeText } from '../../lib/base/parse/decode.ts'
import { UsageError } from '../output.ts'
import { isScanLine, SCAN_FORMAT_VERSION, type ScanLine } from './line.ts'

const CHUNK_BYTES = MIB / 4
/** Well past what the replies of one remote can give. */
const MAX_LINE_BYTES = 128 * MIB
const NEWLINE = 0x0a
const LINE_START = '{"formatVersion":'

/** Runs `work`, and words a failure of the file system for the user. */
export function writing<T>(path: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw code ? new UsageError(`Cannot write ${path} (${code}).`) : error
  }
}

/** Each line's bytes, with its line break. The file is never held whole. */
async function* rawLines(path: string): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = []
  for await (let chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end + 1)])
      pieces = []
      chunk = chunk.subarray(end + 1)
    }
    if (pieces.push(chunk) * CHUNK_BYTES > MAX_LINE_BYTES)
      throw new UsageError(`${path} is no scan file: a line of it is longer than ${MAX_LINE_BYTES / MIB} MiB.`)
  }
  yield Buffer.concat(pieces)
}

interface WholeLines {
  bytes: number
  endsWithBreak: boolean
}

/** Hands over each line of a scan file. Only the last may be cut off, and the result says where the whole ones end. */
export async function readScanFile(path: string, onLine: (line: ScanLine) => unknown): Promise<WholeLines> {
  const whole = { bytes: 0, endsWithBreak: true }
  const notALine = (number: number): UsageError =>
    new UsageError(`Line ${number} of ${path} is not a line of a scan. The file was left as it is.`)
  let number = 0
  let offset = 0
  let cutAt: number | undefined
  for await (const bytes of rawLines(path)) {
    number++
    offset += bytes.length
    // A power cut may leave zeros where the last write should be.
    const text = decodeText(bytes).text.replaceAll('\0', '').trim()
    if (cutAt && text) throw notALine(cutAt)
    if (!text) continue
    const reading = parseBoundedJson(text)
    if (!reading.ok) {
      // Lines that end in CR alone would all pass for one cut-off line, and be dropped.
      if (!LINE_START.startsWith(text.slice(0, LINE_START.length)) || text.includes('\r')) throw notALine(number)
      cutAt = number
      continue
    }
    const version = dig(reading.value, 'formatVersion')
    if (typeof version === 'number' && version > SCAN_FORMAT_VERSION)
      throw new UsageError(
        `${path} has format version ${version}, which needs a newer mcp-lookout. It was left as it is.`,
      )
    if (!isScanLine(reading.value)) throw notALine(number)
    await onLine(reading.value)
    Object.assign(whole, { bytes: offset, endsWithBreak: bytes.at(-1) === NEWLINE })
  }
  return whole
}

export interface ScanFile {
  append(line: ScanLine): void
  close(): void
  /** Where an earlier scan of this name was moved. */
  previous?: string
}

/**
 * Opens a scan file for writing. With `onResumed`, it hands over the lines that are there and drops a cut-off one.
 * Without, an earlier file is moved aside, since it may have taken hours.
 */
export async function openScanFile(path: string, onResumed?: (line: ScanLine) => void): Promise<ScanFile> {
  const stats = writing(path, () => statSync(path, { throwIfNoEntry: false }))
  const hasLines = stats?.isFile() && stats.size > 0
  const previous = hasLines && !onResumed ? `${path}.previous` : undefined
  const descriptor = writing(path, () => {
    if (previous) renameSync(path, previous)
    return openSync(path, 'a')
  })
  const write = (text: string): void => writing(path, () => appendFileSync(descriptor, text))
  if (hasLines && onResumed) {
    const { bytes, endsWithBreak } = await readScanFile(path, onResumed)
    writing(path, () => truncateSync(path, bytes))
    if (!endsWithBreak) write('\n')
  }
  return { previous, append: (line) => write(`${JSON.stringify(line)}\n`), close: () => closeSync(descriptor) }
}
