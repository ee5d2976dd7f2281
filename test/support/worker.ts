import { afterAll } from 'vitest'
import { LOCAL_DEFAULTS } from '../../cli/local/variables.ts'
import { type LocalWorker, startLocalWorker } from '../../cli/local/worker.ts'
import { built } from './built.ts'

export const ADMIN_TOKEN = 'test-admin-token'
export const ENCRYPTION_KEY = Buffer.alloc(32, 7).toString('base64')

const running: LocalWorker[] = []
afterAll(() => Promise.allSettled(running.map((worker) => worker.stop())))

/** The real bundle under Miniflare, with the settings of `npm start`. It is stopped after the test file. */
export async function startWorker(
  variables = {},
  { kvFolder = undefined as string | undefined, port = 0, mayReach = undefined } = {},
) {
  const worker = await startLocalWorker({
    bundle: built('worker.js'),
    variables: { ...LOCAL_DEFAULTS, ADMIN_TOKEN, ENCRYPTION_KEY, ...variables },
    kvFolder,
    port,
    mayReach,
  })
  running.push(worker)
  const post = (path: string, body?: unknown, token?: string) =>
    fetch(worker.url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
    })
  return { ...worker, post }
}
