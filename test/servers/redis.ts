import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { bodyOf, listen } from './listen.ts'
import { connectResp, type Reply } from './resp.ts'

const TOKEN = 'test-redis-token'
const LARGEST_REQUEST = 10 * 2 ** 20

/** `refuse` answers 503, `drop` hangs up, `hang` never answers, and `lose-answer` runs the command and then hangs up. */
export type RedisFault = 'refuse' | 'drop' | 'hang' | 'lose-answer'

async function startServer(program: string) {
  const folder = mkdtempSync(join(tmpdir(), 'redis-'))
  const socket = join(folder, 'socket')
  const child = spawn(program, ['--port', '0', '--unixsocket', socket, '--save', '', '--dir', folder], {
    stdio: 'ignore',
  })
  const exited = once(child, 'exit')
  const kill = () => child.kill('SIGKILL')
  process.once('exit', kill)
  for (;;) {
    const connection = await connectResp(socket).catch(() => undefined)
    if (child.exitCode !== null) throw new Error(`${program} exited with ${child.exitCode}`)
    if (!connection) {
      await sleep(10)
      continue
    }
    const stop = async () => {
      connection.close()
      process.off('exit', kill)
      kill()
      await exited
      rmSync(folder, { recursive: true, force: true })
    }
    return { send: connection.send, stop }
  }
}

/** A real `redis-server` behind Upstash's REST protocol, which counts what it is sent and fails on demand. */
export async function redisBridge(program: string) {
  const server = await startServer(program)
  /** Every command that reached the bridge, as it was sent. */
  const commands: string[][] = []
  const headerNames = new Set<string>()
  const traffic = { bytes: 0 }
  const hooks: { fault?(command: string[]): RedisFault | undefined } = {}

  // Only Upstash knows the flags on a script's first line.
  const run = ([name, first, ...rest]: string[]) =>
    server.send(
      first === undefined ? [name] : [name, /^eval$/i.test(name) ? first.replace(/^#!lua.*/, '') : first, ...rest],
    )

  async function answer(path: string, batch: string[][]): Promise<Reply | Reply[]> {
    if (path === '/pipeline') return Promise.all(batch.map(run))
    if (path !== '/multi-exec') return run(batch[0])
    const last = (await Promise.all([['MULTI'], ...batch, ['EXEC']].map(run))).at(-1)
    if ('error' in last) return last
    return (last.result as unknown[]).map((result) =>
      result instanceof Error ? { error: result.message } : { result },
    )
  }

  const listener = await listen(async (request, response) => {
    const reply = (status: number, body: unknown) => {
      const text = JSON.stringify(body)
      if (Buffer.byteLength(text) > LARGEST_REQUEST) return reply(400, { error: 'ERR max response size exceeded' })
      traffic.bytes += Buffer.byteLength(text)
      response.writeHead(status, { 'content-type': 'application/json' }).end(text)
    }
    const text = await bodyOf(request)
    traffic.bytes += Buffer.byteLength(text)
    for (const name of Object.keys(request.headers)) headerNames.add(name)
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return reply(401, { error: 'WRONGPASS invalid token' })
    if (Buffer.byteLength(text) > LARGEST_REQUEST) return reply(400, { error: 'ERR max request size limit exceeded' })
    const sent = JSON.parse(text)
    const batch = (Array.isArray(sent[0]) ? sent : [sent]).map((command) => command.map(String))
    commands.push(...batch)
    const fault = batch.map((command) => hooks.fault?.(command)).find(Boolean)
    if (fault === 'refuse') return reply(503, { error: 'ERR the database is away' })
    if (fault === 'drop') return response.destroy()
    if (fault === 'hang') return undefined
    const result = await answer(request.url, batch)
    if (fault === 'lose-answer') return response.destroy()
    return reply('error' in result ? 400 : 200, result)
  })

  /** Straight to Redis, and not counted in `commands`. */
  async function direct(...command: (string | number)[]) {
    const reply = await server.send(command)
    if ('error' in reply) throw new Error(reply.error)
    return reply.result
  }

  return {
    variables: { UPSTASH_REDIS_REST_URL: listener.origin, UPSTASH_REDIS_REST_TOKEN: TOKEN },
    settings: { url: listener.origin, token: TOKEN },
    commands,
    headerNames,
    traffic,
    hooks,
    direct,
    /** Fails every command from now on, or with no argument none. */
    fail(fault?: RedisFault) {
      hooks.fault = () => fault
    },
    /** Empties the database, and forgets the commands and the faults. */
    async reset() {
      hooks.fault = undefined
      commands.length = 0
      await direct('FLUSHALL')
    },
    /** How many commands Redis has run, those inside scripts included. */
    async commandsRun() {
      const stats = String(await direct('INFO', 'commandstats')).matchAll(/^cmdstat_(?!info)\S+?:calls=(\d+)/gm)
      return Array.from(stats).reduce((sum, [, calls]) => sum + Number(calls), 0)
    },
    async stop() {
      await listener.close()
      await server.stop()
    },
  }
}

export type RedisBridge = Awaited<ReturnType<typeof redisBridge>>
