import { type GrantRecord, type GrantRecords, RESERVATION_MS, type Renewal } from '../../grant/records.ts'
import type { KvClient } from './client.ts'
import { takeLocalLease } from './lease.ts'

export const grantKey = (id: string): string => `grant:${id}`

const spentKey = (id: string, { stamp, tokenDigest }: Renewal): string => `spent:${id}:${stamp}:${tokenDigest}`

/**
 * KV has no lock, and a read may be a minute old. So a renewal first marks the record as spent, under a key of that
 * record's own. No location has read that key before, so none has it cached, and a check that still sees the old record
 * finds the mark. Only two checks that begin a renewal at the same moment, in two places, can both go on.
 */
export function kvGrants(kv: KvClient, namespace: object): GrantRecords {
  const put = (id: string, record: GrantRecord): Promise<void> => kv.put(grantKey(id), JSON.stringify(record))
  const load = (id: string): Promise<GrantRecord | undefined> => kv.record<GrantRecord>(grantKey(id))
  return {
    load,
    async reserve(id, renewal) {
      const key = spentKey(id, renewal)
      const endLease = takeLocalLease(namespace, key)
      if (!endLease) return false
      try {
        if (Number(await kv.text(key)) > Date.now()) return false
        await kv.put(key, String(Date.now() + RESERVATION_MS), { expirationTtl: RESERVATION_MS / 1000 })
        return true
      } finally {
        endLease()
      }
    },
    release: (id, renewal) => kv.delete(spentKey(id, renewal)),
    async save(id, record) {
      const [tombstone, stored] = await Promise.all([kv.text(`deleted:${id}`), load(id)])
      if (tombstone === undefined && (stored?.setAt ?? 0) <= record.setAt) await put(id, record)
    },
    prepare: async (id, record) => record && put(id, record),
    remove: (id) => kv.delete(grantKey(id)),
  }
}
