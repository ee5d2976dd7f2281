import {
  type Approval,
  type HistoryWrite,
  KEPT,
  type LongHistory,
  type StoredDay,
  type StoredSnapshot,
} from '../../history/records.ts'
import type { RedisClient } from './client.ts'
import { monitorKeys } from './keys.ts'

/** KEYS: the days. ARGV: the number and JSON of each. A day that comes again replaces the first. */
const ADD_DAYS = `
  for at = 1, #ARGV, 2 do
    redis.call('ZREMRANGEBYSCORE', KEYS[1], ARGV[at], ARGV[at])
    redis.call('ZADD', KEYS[1], ARGV[at], ARGV[at + 1])
  end
  return redis.call('ZREMRANGEBYRANK', KEYS[1], 0, ${-KEPT.days - 1})`

/** KEYS: the versions. ARGV: a version and its snapshot, or two empty strings, and then the versions to drop. */
const WRITE_VERSIONS = `
  if ARGV[1] ~= '' then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end
  if #ARGV > 2 then redis.call('HDEL', KEYS[1], unpack(ARGV, 3)) end
  return 'done'`

/** KEYS: the versions. ARGV: each version and its snapshot. */
const RESTORE_VERSIONS = `
  for at = 1, #ARGV, 2 do redis.call('HSETNX', KEYS[1], ARGV[at], ARGV[at + 1]) end
  return 'done'`

/** The last of KEYS is the monitor's record, without which a late write must leave nothing behind. */
const IF_PRESENT = `if redis.call('EXISTS', KEYS[#KEYS]) == 0 then return 'missing' end`

const dayArgs = (days: StoredDay[]): (string | number)[] => days.flatMap((day) => [day[0], JSON.stringify(day)])

export class RedisHistory implements LongHistory {
  readonly #client: RedisClient

  constructor(client: RedisClient) {
    this.#client = client
  }

  /** Runs before the commit. If that is then lost, the next check writes the same again. */
  async write(id: string, { days, snapshot, dropped = [] }: HistoryWrite): Promise<void> {
    const keys = monitorKeys(id)
    if (days) await this.#client.script(IF_PRESENT + ADD_DAYS, [keys.days, keys.record], dayArgs(days))
    if (!snapshot && dropped.length === 0) return
    const args = [snapshot?.version ?? '', snapshot?.gzip ?? '', ...dropped]
    await this.#client.script(IF_PRESENT + WRITE_VERSIONS, [keys.versions, keys.record], args)
  }

  async days(id: string): Promise<StoredDay[]> {
    const texts = await this.#client.command<string[]>('ZRANGE', monitorKeys(id).days, 0, -1)
    return texts.map((text) => JSON.parse(text))
  }

  async restoreDays(id: string, days: StoredDay[]): Promise<void> {
    await this.#client.script(ADD_DAYS, [monitorKeys(id).days], dayArgs(days))
  }

  async snapshot(id: string, version: string): Promise<string | undefined> {
    return (await this.#client.command<string | null>('HGET', monitorKeys(id).versions, version)) ?? undefined
  }

  snapshotIds(id: string): Promise<string[]> {
    return this.#client.command('HKEYS', monitorKeys(id).versions)
  }

  async restoreSnapshots(id: string, snapshots: StoredSnapshot[]): Promise<void> {
    const args = snapshots.flatMap(({ version, gzip }) => [version, gzip])
    await this.#client.script(RESTORE_VERSIONS, [monitorKeys(id).versions], args)
  }

  async approvals(id: string): Promise<Approval[]> {
    return JSON.parse((await this.#client.command<string | null>('GET', monitorKeys(id).approvals)) ?? '[]')
  }

  async putApprovals(id: string, approvals: Approval[]): Promise<void> {
    await this.#client.command('SET', monitorKeys(id).approvals, JSON.stringify(approvals))
  }
}
