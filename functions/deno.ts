import { runScheduled } from '../cron/scheduled.ts'
import { openService } from '../lib/monitor/instance/open-service.ts'
import { upstashSettings } from '../lib/monitor/instance/upstash.ts'
import {
  type Bindings,
  ConfigError,
  countSetting,
  readSettings,
  textSetting,
} from '../lib/monitor/instance/variables.ts'
import { StoreError } from '../lib/monitor/store.ts'
import { createApp } from './app.ts'
import { toProblem } from './problem.ts'

/** The part of Deno that we use. */
declare const Deno: {
  env: { toObject(): Record<string, string> }
  build: { os: string }
  /** Absent without `--unstable-cron`. */
  cron?(name: string, schedule: string, handler: () => Promise<unknown> | undefined): Promise<void>
  serve(
    options: { hostname: string; port: number; onListen(address: { hostname: string; port: number }): void },
    handler: (request: Request, info: { remoteAddr: { hostname?: string } }) => Response | Promise<Response>,
  ): { shutdown(): Promise<void> }
  addSignalListener(signal: string, listener: () => void): void
  exit(code: number): never
}

const DEFAULT_PORT = 8000

const env: Bindings = Deno.env.toObject()
const background = new Set<Promise<unknown>>()
let stopping = false

function keepAlive(work: Promise<unknown>): Promise<unknown> {
  const kept = work.catch(logError).finally(() => background.delete(kept))
  background.add(kept)
  return kept
}

function logError(error: unknown): void {
  // A tick logs for itself that the store is away.
  if (error instanceof StoreError) return
  console.error(JSON.stringify({ event: 'work-failed', detail: toProblem(error).message }))
}

function giveUp(reason: string): never {
  console.error(`mcp-lookout cannot start. ${reason}`)
  return Deno.exit(2)
}

/** A mistake in the variables ends the start, where it would otherwise fail every request and every tick. */
function checkSettings(): { port: number; hasRedis: boolean } {
  try {
    readSettings(env)
    const hasRedis = upstashSettings(env).redis !== undefined
    if (hasRedis) openService(env, { keepAlive })
    return { port: countSetting(env, 'PORT', DEFAULT_PORT), hasRedis }
  } catch (error) {
    if (error instanceof ConfigError) giveUp(error.message)
    throw error
  }
}

// Without this function no name is looked up, and one that leads to a private address would pass the guard.
if (!(globalThis as { process?: { getBuiltinModule?: unknown } }).process?.getBuiltinModule) {
  giveUp(
    'This Deno lacks process.getBuiltinModule, which the look-up of private addresses needs. Use Deno 2.1 or later.',
  )
}

const { port, hasRedis } = checkSettings()
if (hasRedis && !Deno.cron) giveUp('Monitors need Deno.cron. Run Deno with --unstable-cron.')

// Deno Deploy finds a cron only at the top level, and before the server starts.
Deno.cron?.('mcp-lookout', '* * * * *', () => {
  if (!hasRedis || stopping) return undefined
  // The call lasts as long as the tick, since Deno Deploy may stop work that outlasts it.
  return keepAlive(runScheduled(env))
})

// The address travels beside the request, since a caller can set any header.
const app = createApp({ clientAddress: (c) => String(c.env.CLIENT_ADDRESS) })
const context = { waitUntil: keepAlive, passThroughOnException(): void {}, props: {} }

const server = Deno.serve(
  {
    hostname: textSetting(env, 'HOST') ?? '127.0.0.1',
    port,
    onListen({ hostname, port: taken }) {
      console.log(`mcp-lookout is running at http://${hostname.includes(':') ? `[${hostname}]` : hostname}:${taken}`)
      if (!hasRedis)
        console.log('Monitors are off: on Deno they need UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN.')
    },
  },
  (request, { remoteAddr }) =>
    app.fetch(request, { ...env, CLIENT_ADDRESS: remoteAddr.hostname ?? 'unknown' }, context),
)

/** Ends the requests, checks and deliveries that have begun. */
async function stop(): Promise<void> {
  if (stopping) return
  stopping = true
  await server.shutdown()
  // A set's iterator also visits what is added meanwhile.
  for (const work of background) await work
  Deno.exit(0)
}

for (const signal of ['SIGINT', Deno.build.os === 'windows' ? 'SIGBREAK' : 'SIGTERM'])
  Deno.addSignalListener(signal, stop)
