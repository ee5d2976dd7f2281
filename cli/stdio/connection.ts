import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { existsSync } from 'node:fs'
import { parseBoundedJson } from '../../lib/base/json/bounded.ts'
import { isObject, type JsonObject } from '../../lib/base/json/value.ts'
import { LIMITS, MIB } from '../../lib/base/limits.ts'
import { quote } from '../../lib/base/text.ts'
import { answerTo, rpcNotification, rpcRequest } from '../../lib/client/http/jsonrpc.ts'
import { UsageError } from '../output.ts'
import { type Launch, maskerOf } from './launch.ts'
import { startTree, treeSignaller } from './process-tree.ts'
import { Transcript } from './transcript.ts'

/** Why a server's tools could not be read. */
export class ServerFailure extends Error {
  readonly kind: 'start' | 'exit' | 'silence' | 'refusal' | 'version' | 'limit'

  constructor(kind: ServerFailure['kind'], message: string) {
    super(message)
    this.kind = kind
  }
}

interface Waiter {
  method: string
  resolve(reply: JsonObject): void
  reject(failure: ServerFailure): void
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const
const STOP_STEP_MS = 500
const NEWLINE = 0x0a

/** The promise's value, or undefined if it takes longer than this. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined
  const expiry = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.max(0, ms))
  })
  return Promise.race([promise, expiry]).finally(() => clearTimeout(timer))
}

function startFailure({ command, cwd }: Launch, { code }: NodeJS.ErrnoException): ServerFailure {
  const program = quote(command.split(' ')[0])
  const hint = command.includes(' ') ? ' Give the program and each argument as a word of its own.' : ''
  let cause = `${program} cannot be run (${code}).`
  if (cwd !== undefined && !existsSync(cwd)) cause = `its folder ${quote(cwd, 200)} does not exist.`
  else if (code === 'ENOENT')
    cause = hint ? `no program has the whole command line as its name.${hint}` : `there is no program ${program}.`
  else if (code === 'EACCES')
    cause = `${program} is not executable. Name its interpreter first, as in "node server.js".`
  return new ServerFailure('start', `Cannot start the server: ${cause}`)
}

/** Most failures to start arrive as an event, but a NUL in an argument or a file as the folder throws. */
function startOrRefuse(launch: Launch): ChildProcessWithoutNullStreams {
  try {
    return startTree(launch)
  } catch (error) {
    throw new UsageError(startFailure(launch, error as NodeJS.ErrnoException).message)
  }
}

function isMessage(value: unknown): value is JsonObject {
  return isObject(value) && ('jsonrpc' in value || ('id' in value && ('result' in value || 'error' in value)))
}

/** A server process, and JSON-RPC over its standard streams. */
export class Connection {
  readonly transcript: Transcript
  readonly #child: ChildProcessWithoutNullStreams
  readonly #waiters = new Map<unknown, Waiter>()
  readonly #closed: Promise<unknown>
  #failure?: (method: string) => ServerFailure
  #stopped?: Promise<void>
  #line: Buffer[] = []
  #lineBytes = 0
  #totalBytes = 0
  #nextId = 1

  constructor(launch: Launch) {
    this.transcript = new Transcript(maskerOf(launch))
    // The server has a process group of its own, which Ctrl-C does not reach, so signals are handled here.
    for (const signal of STOP_SIGNALS) process.on(signal, this.#onSignal)
    const child = startOrRefuse(launch)
    this.#child = child
    this.#closed = new Promise((resolve) => child.on('close', resolve))
    child.on('error', (error) => this.#fail(() => startFailure(launch, error)))
    child.on('exit', (code, signal) =>
      this.#onExit(code === null ? `was ended by ${signal}` : `exited with code ${code}`),
    )
    // A closed pipe means that the server has ended, which 'exit' reports.
    child.stdin.on('error', () => {})
    child.stdout.on('data', (chunk: Buffer) => this.#read(chunk))
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.transcript.addStderr(text))
  }

  /** The reply, with a result or an error. Rejects if the server ends first. */
  request(method: string, params?: JsonObject): Promise<JsonObject> {
    const id = this.#nextId++
    const reply = new Promise<JsonObject>((resolve, reject) => {
      if (this.#failure) reject(this.#failure(method))
      else this.#waiters.set(id, { method, resolve, reject })
    })
    // A caller may have stopped waiting.
    reply.catch(() => {})
    this.#send(rpcRequest(id, method, params))
    return reply
  }

  notify(method: string): void {
    this.#send(rpcNotification(method))
  }

  /** Closes the server's input, and then ends whatever is left of its process tree. */
  stop(): Promise<void> {
    this.#stopped ??= this.#stop()
    return this.#stopped
  }

  async #stop(): Promise<void> {
    const child = this.#child
    const signalTree = treeSignaller(child)
    child.stdin.end()
    await within(STOP_STEP_MS, this.#closed)
    signalTree('SIGTERM')
    await within(STOP_STEP_MS, this.#closed)
    signalTree('SIGKILL')
    await within(STOP_STEP_MS, this.#closed)
    this.#endLine()
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
    for (const signal of STOP_SIGNALS) process.off(signal, this.#onSignal)
  }

  readonly #onSignal = (signal: NodeJS.Signals): void => {
    // Waiting requests are dropped, not failed, since a failure would start the server again.
    this.#waiters.clear()
    void this.stop().then(() => process.kill(process.pid, signal))
  }

  async #onExit(how: string): Promise<void> {
    // The server's last output may still be in the pipes, which a grandchild can hold open.
    await within(STOP_STEP_MS, this.#closed)
    this.#endLine()
    this.#fail((method) => new ServerFailure('exit', `The server ${how} before it answered ${method}.`))
  }

  #fail(failure: (method: string) => ServerFailure): void {
    this.#failure ??= failure
    for (const { method, reject } of this.#waiters.values()) reject(this.#failure(method))
    this.#waiters.clear()
  }

  #refuse(message: string): void {
    this.#line = []
    this.#child.stdout.destroy()
    this.#fail(() => new ServerFailure('limit', message))
  }

  #send(message: object): void {
    if (this.#child.stdin.writable) this.#child.stdin.write(`${JSON.stringify(message)}\n`)
  }

  #read(chunk: Buffer): void {
    this.#totalBytes += chunk.length
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start)
      const end = newline === -1 ? chunk.length : newline
      this.#line.push(chunk.subarray(start, end))
      this.#lineBytes += end - start
      if (this.#lineBytes > LIMITS.replyBytes) {
        this.#refuse(`A line of the server's output is larger than the limit of ${LIMITS.replyBytes / MIB} MiB.`)
        return
      }
      if (newline !== -1) this.#endLine()
      start = end + 1
    }
    if (this.#totalBytes > LIMITS.runBytes) {
      this.#refuse(`The server's output is larger than the limit of ${LIMITS.runBytes / MIB} MiB.`)
    }
  }

  #endLine(): void {
    const line = Buffer.concat(this.#line).toString().trim()
    this.#line = []
    this.#lineBytes = 0
    if (line === '') return
    // Text that was printed without a line end stands before the next message.
    const start = line.search(/\{\s*"/)
    const reading = start === -1 ? undefined : parseBoundedJson(line.slice(start))
    if (reading?.ok && isMessage(reading.value)) {
      if (start > 0) this.transcript.addStrayLine(line.slice(0, start))
      if (start === 0 || !('method' in reading.value)) this.#receive(reading.value)
    } else if (reading && !reading.ok && reading.cause === 'limit') this.#refuse(`A reply ${reading.message}.`)
    else this.transcript.addStrayLine(line)
  }

  #receive(message: JsonObject): void {
    if ('method' in message) {
      if (message.id !== undefined) this.#send(answerTo(message))
      return
    }
    // Some legacy servers refuse server/discover without giving its id.
    const anonymous = (message.id ?? null) === null && this.#waiters.get(1)?.method === 'server/discover'
    const id = anonymous ? 1 : Number(message.id)
    this.#waiters.get(id)?.resolve(message)
    this.#waiters.delete(id)
  }
}
