import { MIB } from '../../base/limits.ts'

// A check's memory is many times the JSON that it handles, so the budget counts bytes of JSON: the baseline's, or those
// of one read of the server if that is more.

/** The JSON that the large checks of one tick may handle at once. A larger check runs as the only large one. */
export const SHARED_BYTES: number = 2 * MIB
/** A check of up to this much is small, and never waits. */
const SMALL_BYTES = MIB / 4

/** One check's part of the budget. */
export interface MemoryShare {
  /** Resolves once there is room for this many bytes. */
  reserve(bytes: number): Promise<void>
  /** Takes room for this many bytes, if there is any now. A request cannot wait, since its timeout is running. */
  grow(bytes: number): boolean
  /** Whether `grow` has ever said no. */
  readonly wasRefused: boolean
  release(): void
}

/** Gives the function that opens a share. Those that wait are served in order. */
export function createMemoryBudget(): () => MemoryShare {
  /** The bytes of each large share, the oldest first. */
  const held = new Map<MemoryShare, number>()
  const waiting = new Set<() => boolean>()

  function take(share: MemoryShare, bytes: number): boolean {
    if (bytes <= (held.get(share) ?? SMALL_BYTES)) return true
    // The oldest share may always grow, or two could refuse each other for ever.
    const isOldest = held.size === 0 || held.keys().next().value === share
    const others = [...held].reduce((sum, [other, size]) => sum + (other === share ? 0 : size), 0)
    if (!isOldest && others + bytes > SHARED_BYTES) return false
    held.set(share, bytes)
    return true
  }

  function admitWaiting(): void {
    for (const admit of waiting) {
      if (!admit()) return
      waiting.delete(admit)
    }
  }

  return () => {
    const share = {
      wasRefused: false,
      async reserve(bytes: number): Promise<void> {
        if (bytes <= (held.get(share) ?? SMALL_BYTES)) return
        if (held.has(share)) return void take(share, bytes)
        await new Promise<void>((admitted) => {
          waiting.add(() => {
            const hasRoom = take(share, bytes)
            if (hasRoom) admitted()
            return hasRoom
          })
          admitWaiting()
        })
      },
      grow(bytes: number): boolean {
        share.wasRefused ||= !take(share, bytes)
        return !share.wasRefused
      },
      release(): void {
        held.delete(share)
        admitWaiting()
      },
    }
    return share
  }
}
