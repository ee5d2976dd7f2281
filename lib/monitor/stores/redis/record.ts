import { fromBase64 } from '../../../base/bytes.ts'
import type { Baseline, CheckState, Monitor } from '../../records.ts'
import type { MakeRoom, StoredMonitor } from '../../store.ts'
import { parseRecord, unpackBaseline } from '../codec.ts'
import { faultsIn } from './archive.ts'

/** A field of a monitor's record, as Redis gives it. */
export type Value = string | null | undefined

export function storedIn([monitor, state]: Value[]): StoredMonitor | undefined {
  if (!monitor) return undefined
  return { monitor: parseRecord<Monitor>(monitor), state: state ? parseRecord<CheckState>(state) : undefined }
}

export function loadedIn(values: Value[]): StoredMonitor | undefined {
  const stored = storedIn(values)
  return stored && { ...stored, webhookFaults: faultsIn(values[2]) }
}

export async function baselineIn(text: Value, makeRoom?: MakeRoom): Promise<Baseline | undefined> {
  const packed = text ? fromBase64(text) : undefined
  return packed && unpackBaseline(packed.buffer, makeRoom)
}
