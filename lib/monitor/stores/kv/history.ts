import { fromBase64, toBase64 } from '../../../base/bytes.ts'
import type { Approval, HistoryWrite, LongHistory, StoredDay, StoredSnapshot } from '../../history/records.ts'
import { FORMAT_VERSION } from '../../records.ts'
import type { KvClient } from './client.ts'
import type { StateRecord } from './records.ts'

export const approvalsKey = (id: string): string => `approvals:${id}`
const snapshotKey = (id: string, version: string): string => `version:${id}:${version}`

/** The finished days are in the `state:` record, which every check writes anyway. */
export class KvHistory implements LongHistory {
  readonly #kv: KvClient

  constructor(kv: KvClient) {
    this.#kv = kv
  }

  async days(id: string): Promise<StoredDay[]> {
    return (await this.#kv.record<StateRecord>(`state:${id}`))?.days ?? []
  }

  async snapshot(id: string, version: string): Promise<string | undefined> {
    const stored = await this.#kv.bytes(snapshotKey(id, version))
    return stored && toBase64(new Uint8Array(stored.value))
  }

  async snapshotIds(id: string): Promise<string[]> {
    const prefix = snapshotKey(id, '')
    return (await this.#kv.keys(prefix)).map(({ name }) => name.slice(prefix.length))
  }

  /** Runs before the baseline that lists these versions is written. */
  async writeVersions(id: string, { snapshot, dropped = [] }: HistoryWrite): Promise<void> {
    const packed = snapshot && fromBase64(snapshot.gzip)
    if (packed) await this.#kv.put(snapshotKey(id, snapshot.version), packed.buffer)
    await Promise.all(dropped.map((version) => this.#kv.delete(snapshotKey(id, version))))
  }

  async restoreSnapshots(id: string, snapshots: StoredSnapshot[]): Promise<void> {
    const present = new Set(await this.snapshotIds(id))
    const absent = snapshots.filter(({ version }) => !present.has(version))
    await Promise.all(absent.map((snapshot) => this.writeVersions(id, { snapshot })))
  }

  async approvals(id: string): Promise<Approval[]> {
    return (await this.#kv.record<{ formatVersion: number; approvals: Approval[] }>(approvalsKey(id)))?.approvals ?? []
  }

  putApprovals(id: string, approvals: Approval[]): Promise<void> {
    return this.#kv.put(approvalsKey(id), JSON.stringify({ formatVersion: FORMAT_VERSION, approvals }))
  }
}
