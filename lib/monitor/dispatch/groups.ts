import { chunks } from '../../base/chunks.ts'
import { groupBy } from '../../base/collections.ts'
import type { DueCheck } from '../stores/due-queue.ts'

export const MAX_GROUP = 40
/** A host with this many due checks gets groups of its own, so that its queue holds up no other host. */
const CROWD = 10
/** The monitors that share a flow-control key, at most. It lets only a few of their messages run at once. */
const MONITORS_FOR_A_KEY = 320

/** Checks that travel in one message. */
export interface Group {
  /**
   * The flow-control key. A host keeps its key from tick to tick, and a message runs one check of a host at a time, so
   * the key's parallelism is the host's limit too.
   */
  key: string
  checks: DueCheck[]
}

/** The groups for these due checks, of `size` at most, in a fleet of so many `monitors`. */
export function groupsOf(due: DueCheck[], { monitors, size }: { monitors: number; size: number }): Group[] {
  // A power of two, so that hosts change keys only when the fleet has doubled.
  const keys = 2 ** Math.ceil(Math.log2(Math.max(1, monitors / MONITORS_FOR_A_KEY)))
  const byHost = groupBy(due, ({ host }) => host)
  const keyOf = ({ host }: DueCheck): string =>
    (byHost.get(host)?.length ?? 0) >= CROWD
      ? `lookout-host-${host}`
      : `lookout-group-${Number.parseInt(host.slice(-8), 16) % keys}`
  return [...groupBy(due, keyOf)].flatMap(([key, all]) =>
    chunks(all, Math.ceil(all.length / Math.ceil(all.length / size))).map((checks) => ({ key, checks })),
  )
}
