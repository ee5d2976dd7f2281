import { expect, onTestFinished } from 'vitest'
import { REDIS_SERVER, startRedis } from '../../support/redis.ts'
import { startInstance } from '../instance.ts'

export const STORES = REDIS_SERVER ? ['KV', 'Redis'] : ['KV']

export async function variablesFor(store: string) {
  if (store !== 'Redis') return {}
  const redis = await startRedis()
  onTestFinished(() => redis.stop())
  return redis.variables
}

export async function emptyInstance(store: string, variables = {}) {
  return startInstance({ ...(await variablesFor(store)), ...variables })
}

type Instance = Pick<ReturnType<typeof startInstance>, 'call' | 'kv'>

/** The answer of a call that must succeed, within the operations that KV allows one invocation. */
async function callWithinLimits({ call, kv }: Instance, method: string, path: string, body?: unknown) {
  kv.operations.length = 0
  const { status, text, json } = await call(method, path, { body })
  expect(status, text.slice(0, 500)).toBe(200)
  expect(kv.operations.length).toBeLessThan(1000)
  return json
}

export async function exportAll(instance: Instance) {
  const pages = []
  do pages.push(await callWithinLimits(instance, 'GET', `/v1/export?cursor=${pages.at(-1)?.nextCursor ?? ''}`))
  while (pages.at(-1).nextCursor)
  return pages
}

export async function importAll(instance: Instance, pages: object[]) {
  const results = []
  for (const page of pages) results.push(await callWithinLimits(instance, 'POST', '/v1/import', page))
  return results
}

/** All that the API tells of a monitor, but for the next due time, which each store spreads in its own way. */
export async function viewOf({ call }: Instance, { id, token }: { id: string; token: string }) {
  const get = async (rest: string) => {
    const { status, text, json } = await call('GET', `/v1/monitors/${id}${rest}`, { token })
    expect(status, text).toBe(200)
    return json
  }
  const monitor = await get('')
  return {
    monitor: { ...monitor, status: { ...monitor.status, nextCheckAt: undefined } },
    snapshot: await get('/snapshot'),
    ...(await get('/events')),
    ...(await get('/history')),
    ...(await get('/deliveries')),
  }
}
