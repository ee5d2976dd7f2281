import { type GrantRecord, type GrantRecords, RESERVATION_MS } from '../../grant/records.ts'
import { parseRecord } from '../codec.ts'
import type { RedisClient } from './client.ts'
import { monitorKeys } from './keys.ts'

// A grant is in its monitor's hash, so it goes when the monitor does.

/** KEYS: the record. ARGV: the stamp that was read, the time now, and until when. */
const RESERVE = `
  if redis.call('EXISTS', KEYS[1]) == 0 then return 'missing' end
  local grant, ends = unpack(redis.call('HMGET', KEYS[1], 'grant', 'grantReserved'))
  if (string.match(grant or '', '"stamp":"([^"]*)"') or '') ~= ARGV[1] then return 'replaced' end
  if (tonumber(ends or '') or 0) > tonumber(ARGV[2]) then return 'busy' end
  redis.call('HSET', KEYS[1], 'grantReserved', ARGV[3])
  return 'done'`

/** KEYS: the record. ARGV: the grant's JSON, and its setAt. */
const SAVE = `
  if redis.call('EXISTS', KEYS[1]) == 0 then return 'missing' end
  local grant = redis.call('HGET', KEYS[1], 'grant') or ''
  if grant == ARGV[1] then return 'done' end
  if tonumber(string.match(grant, '"setAt":(%d+)') or 0) > tonumber(ARGV[2]) then return 'replaced' end
  redis.call('HSET', KEYS[1], 'grant', ARGV[1], 'grantReserved', '')
  return 'done'`

export function redisGrants(client: RedisClient, now: () => number): GrantRecords {
  const keyOf = (id: string): string => monitorKeys(id).record
  return {
    async load(id) {
      const text = await client.command<string | null>('HGET', keyOf(id), 'grant')
      return text ? parseRecord<GrantRecord>(text) : undefined
    },
    async reserve(id, { stamp }) {
      const at = Math.ceil(now())
      return (await client.script(RESERVE, [keyOf(id)], [stamp, at, at + RESERVATION_MS])) === 'done'
    },
    async release(id) {
      await client.command('HDEL', keyOf(id), 'grantReserved')
    },
    async save(id, record) {
      await client.script(SAVE, [keyOf(id)], [JSON.stringify(record), record.setAt], { mayRepeat: true })
    },
    async prepare(id, record) {
      // A creation that is repeated finds the live token that its first request stored.
      await client.command(record ? 'HSET' : 'HSETNX', keyOf(id), 'grant', record ? JSON.stringify(record) : '')
    },
    async remove(id) {
      await client.command('HDEL', keyOf(id), 'grant', 'grantReserved')
    },
  }
}
