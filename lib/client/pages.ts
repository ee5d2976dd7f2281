import { dig, isObject, type JsonObject } from '../base/json/value.ts'
import { LIMITS } from '../base/limits.ts'
import type { ListEnd, Pages } from '../model/evidence.ts'
import type { ListName } from '../model/report.ts'

/** `readPage` gives a page's result, or undefined if its request failed. */
export async function readPages(
  name: ListName,
  readPage: (params: { cursor: string } | undefined) => Promise<JsonObject | undefined>,
): Promise<Pages> {
  const items: unknown[] = []
  const cursors = new Set<string>()
  const earlier = new Map<unknown, unknown>()
  let repeats = 0
  let cursor: string | undefined
  const stop = (end: ListEnd): Pages => ({ items, end, repeats })

  while (cursors.size < LIMITS.listPages) {
    const result = await readPage(cursor === undefined ? undefined : { cursor })
    if (!result) return stop('failed')
    const page = result[name]
    if (!Array.isArray(page)) return stop('malformed')
    const fresh = page.filter((item) => !isRepeat(item, earlier.get(identityOf(item))))
    repeats += page.length - fresh.length
    for (const item of fresh) {
      if (items.length === LIMITS.listItems) return stop('item-limit')
      items.push(item)
      earlier.set(identityOf(item), item)
    }
    // An empty string is a cursor like any other. Null is none, though it is not allowed.
    const { nextCursor } = result
    if (typeof nextCursor !== 'string')
      return stop(nextCursor === undefined || nextCursor === null ? 'complete' : 'malformed')
    if (cursors.has(nextCursor)) return stop('cursor-repeats')
    cursors.add(nextCursor)
    cursor = nextCursor
  }
  return stop('page-limit')
}

function identityOf(item: unknown): unknown {
  return dig(item, 'uri') ?? dig(item, 'uriTemplate') ?? dig(item, 'name')
}

function isRepeat(item: unknown, earlier: unknown): boolean {
  return isObject(earlier) && JSON.stringify(item) === JSON.stringify(earlier)
}
