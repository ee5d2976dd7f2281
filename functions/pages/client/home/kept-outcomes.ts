import { packText, unpackText } from '../../../../lib/base/gzip.ts'
import { credentialsBehind } from '../../../../lib/format/shareable.ts'
import { thisTab } from '../storage.ts'
import type { Outcome } from './outcome.ts'

// Outcomes are kept for the tab, under the id of their history entry. The history itself holds only that id.

const PREFIX = 'report:'
/** Half of what the strictest browser allows, so that there is always room for a new monitor's token. */
const MAX_STORED_LENGTH = 1_250_000
const MAX_IN_MEMORY = 10

const inMemory = new Map<string, Outcome>()

/** Removes the oldest outcomes until `length` more characters fit. Ids sort by age. */
function makeRoom(length: number): void {
  const keys = thisTab.keys().filter((key) => key.startsWith(PREFIX))
  let total = length
  for (const key of keys.sort().reverse()) {
    total += thisTab.get<string>(key)?.length ?? 0
    if (total > MAX_STORED_LENGTH) thisTab.set(key, undefined)
  }
}

/** Gives false if the outcome will not outlast a reload. */
export async function keepOutcome(id: string, outcome: Outcome): Promise<boolean> {
  inMemory.set(id, outcome)
  for (const oldest of [...inMemory.keys()].slice(0, -MAX_IN_MEMORY)) inMemory.delete(oldest)
  const subject = outcome.subject?.headers || credentialsBehind(outcome.report).length > 0 ? undefined : outcome.subject
  const packed = await packText(JSON.stringify({ ...outcome, subject }))
  if (packed.length > MAX_STORED_LENGTH) return false
  thisTab.set(PREFIX + id, undefined)
  makeRoom(packed.length)
  return thisTab.set(PREFIX + id, packed)
}

export async function keptOutcome(id: string): Promise<Outcome | undefined> {
  if (inMemory.has(id)) return inMemory.get(id)
  const packed = thisTab.get<string>(PREFIX + id)
  return packed ? JSON.parse(await unpackText(packed)) : undefined
}
