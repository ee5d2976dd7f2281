import { readFile } from 'node:fs/promises'
import { convertV4MiniflareOptions, fetch, Miniflare, type Request, Response } from 'miniflare'
import { dig } from '../../lib/base/json/value.ts'

export interface LocalWorkerOptions {
  /** The path of the Worker bundle. */
  bundle: string
  variables: Record<string, string>
  /** 0 takes a free one. */
  port?: number
  /** Where KV is kept across restarts. In memory when absent. */
  kvFolder?: string
  /** Stands in for Cloudflare's refusal of names that resolve to private addresses, which the local runtime lacks. */
  mayReach?(url: URL): Promise<boolean>
}

export interface LocalWorker {
  /** Without a trailing slash. */
  url: string
  /** Fires the cron trigger, which Miniflare never does by itself, and waits for it. */
  tick(): Promise<void>
  stop(): Promise<void>
}

/** The same as in wrangler.toml, which a test checks. */
export const RUNTIME = {
  compatibilityDate: '2026-07-01',
  compatibilityFlags: ['global_fetch_strictly_public'],
  kvNamespaces: ['LOOKOUT_KV'],
}

function guardedOutbound(mayReach: (url: URL) => Promise<boolean>): (request: Request) => Promise<Response> {
  const gatewayError = (message: string): Response => Response.json({ message }, { status: 502 })
  return async (request) => {
    if (!(await mayReach(new URL(request.url))))
      return gatewayError('This instance does not connect to private addresses.')
    return fetch(request, { redirect: 'manual' }).catch((error: Error) =>
      // 521 is how Cloudflare tells a Worker of a closed port.
      dig(error.cause, 'code') === 'ECONNREFUSED'
        ? new Response(null, { status: 521 })
        : gatewayError('This instance could not connect.'),
    )
  }
}

/** Runs the Worker bundle on 127.0.0.1. */
export async function startLocalWorker(options: LocalWorkerOptions): Promise<LocalWorker> {
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      ...RUNTIME,
      modules: true,
      script: await readFile(options.bundle, 'utf8'),
      bindings: options.variables,
      host: '127.0.0.1',
      port: options.port ?? 0,
      cf: false,
      outboundService: options.mayReach && guardedOutbound(options.mayReach),
      resourcePersistencePath: options.kvFolder,
    }),
  )
  const { origin } = await miniflare.ready.catch(async (error: unknown) => {
    await miniflare.dispose().catch(() => {})
    throw error
  })
  return {
    url: origin,
    async tick() {
      const worker = (await miniflare.getWorker()) as unknown as {
        scheduled(trigger: { cron: string }): Promise<unknown>
      }
      await worker.scheduled({ cron: '* * * * *' })
    },
    stop: () => miniflare.dispose(),
  }
}
