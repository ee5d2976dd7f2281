import type { Archive, PageOfMonitors, PageQuery, StoredMonitor } from '../store.ts'

/** One page of monitors, in the order of their ids. One that is deleted while the page loads is left out. */
export async function listPage(
  archive: Archive,
  { cursor = '', limit }: PageQuery,
  load: (ids: string[]) => Promise<(StoredMonitor | undefined)[]>,
): Promise<PageOfMonitors> {
  const following = await archive.ids(cursor, limit + 1)
  const ids = following.slice(0, limit)
  const monitors = ids.length > 0 ? (await load(ids)).filter((stored) => stored !== undefined) : []
  return { monitors, nextCursor: following.length > limit ? ids.at(-1) : undefined }
}
