import { chunks } from '../../../base/chunks.ts'
import type { SettingsRow, StatusRow } from '../../fleet/listing.ts'
import { randomName } from '../../vault.ts'
import type { RedisClient } from './client.ts'
import { SHARED_KEYS, STATUS_FIELD } from './keys.ts'

// A process keeps the index that it last read, and asks only for the rows that have been written since.

/** Rows in one answer, which keep it under Upstash's 10 MB. */
const ROWS_AT_ONCE = 2500
/** A larger index would take too much of a Worker's memory to keep. */
const MAX_KEPT_MONITORS = 25_000

/** `isPutOff` marks a monitor whose due time does not tell when it was last checked. */
export type RedisStatusRow = StatusRow & { isPutOff?: true }

export interface IndexRows {
  settings: Map<string, SettingsRow>
  statuses: Map<string, RedisStatusRow>
}

/** `head` was the newest line of `listingChanges` before the rows were read. */
let kept: { url: string; head: string; rows: IndexRows } | undefined

/** Sets a field of the index, or removes it where it has no text. */
export function setRow({ settings, statuses }: IndexRows, field: string, text: string | null | undefined): void {
  const [rows, id] = field.endsWith(STATUS_FIELD) ? [statuses, field.slice(0, -STATUS_FIELD.length)] : [settings, field]
  if (text) rows.set(id, JSON.parse(text))
  else rows.delete(id)
}

async function readAll(client: RedisClient): Promise<IndexRows> {
  const rows: IndexRows = { settings: new Map(), statuses: new Map() }
  let cursor = '0'
  do {
    const args = [SHARED_KEYS.listings, cursor, 'COUNT', ROWS_AT_ONCE]
    const [next, found] = await client.command<[string | number, string[]]>('HSCAN', ...args)
    for (const [field = '', text] of chunks(found, 2)) setRow(rows, field, text)
    cursor = String(next)
  } while (cursor !== '0')
  return rows
}

/** The rows with the writes since `since`, or undefined if the log no longer goes back that far. */
async function caughtUp(client: RedisClient, before: IndexRows, since: string): Promise<IndexRows | undefined> {
  const log = await client.command<string[]>('LRANGE', SHARED_KEYS.listingChanges, 0, -1)
  if (!log.includes(since)) return undefined
  const ids = new Set(log.slice(0, log.indexOf(since)).map((line) => line.split(' ')[0] as string))
  const fields = [...ids].flatMap((id) => [id, id + STATUS_FIELD])
  const texts =
    fields.length > 0 ? await client.command<(string | null)[]>('HMGET', SHARED_KEYS.listings, ...fields) : []
  // A request that is still running may hold the old rows, or be catching up too.
  const rows = { settings: new Map(before.settings), statuses: new Map(before.statuses) }
  for (const [at, field] of fields.entries()) setRow(rows, field, texts[at])
  return rows
}

/** A database from before there was a log gets a first line to count from. */
async function newestChange(client: RedisClient): Promise<string> {
  const head = await client.command<string | null>('LINDEX', SHARED_KEYS.listingChanges, 0)
  if (head) return head
  const start = `none ${randomName('start', 8)}`
  await client.command('LPUSH', SHARED_KEYS.listingChanges, start)
  return start
}

/** The index as it stands. */
export async function indexRows(client: RedisClient): Promise<IndexRows> {
  const known = kept?.url === client.url ? kept : undefined
  const head = await newestChange(client)
  if (known?.head === head) return known.rows
  const rows = (known && (await caughtUp(client, known.rows, known.head))) ?? (await readAll(client))
  kept = rows.settings.size <= MAX_KEPT_MONITORS ? { url: client.url, head, rows } : undefined
  return rows
}
