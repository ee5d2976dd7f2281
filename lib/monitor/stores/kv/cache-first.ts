import { sleep } from '../../../base/time.ts'
import type { CacheStore } from '../../store.ts'
import { takeLocalLease } from './lease.ts'

const PAUSE_MS = 20

/** KV cannot write a key only if it is absent, so writers take turns within this process, as checks do. */
export async function cacheFirst(
  store: Pick<CacheStore, 'cache' | 'cached'>,
  namespace: object,
  ...[key, value, seconds]: Parameters<CacheStore['cacheFirst']>
): Promise<string> {
  let endLease = takeLocalLease(namespace, key)
  while (!endLease) {
    await sleep(PAUSE_MS)
    endLease = takeLocalLease(namespace, key)
  }
  try {
    const first = await store.cached(key)
    if (first === undefined) await store.cache(key, value, seconds)
    return first ?? value
  } finally {
    endLease()
  }
}
