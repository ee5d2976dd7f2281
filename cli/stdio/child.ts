import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { quote } from '../../lib/base/text.ts'
import type { Launch } from './launch.ts'
import { type ProcessTree, startTree } from './process-tree.ts'

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const
const STOP_STEP_MS = 500
const STOP_POLL_MS = 25

/** The promise's value, or undefined if it takes longer than this. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined
  const expiry = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.max(0, ms))
  })
  return Promise.race([promise, expiry]).finally(() => clearTimeout(timer))
}

export interface ChildEvents {
  stdout(chunk: Buffer): void
  stderr(text: string): void
  /** `how` is a clause such as "exited with code 1". */
  exit(how: string): void
  startFailure(cause: string): void
}

/** A running program, which ends with all its descendants. */
export interface Child {
  write(line: string): void
  stopReading(): void
  /** Closes its input, and then ends whatever is left. Gives whether it exited by itself within `patienceMs`. */
  stop(patienceMs?: number): Promise<boolean>
}

/** Each child that has not been stopped, with the function that kills it at once. */
const running = new Map<Child, () => void>()
let isHalting = false

/** A child has a process group of its own, which Ctrl-C does not reach. A program with its own handler is left to it. */
async function onSignal(signal: NodeJS.Signals): Promise<void> {
  if (process.listenerCount(signal) > 1) return
  isHalting = true
  await Promise.all([...running.keys()].map((child) => child.stop()))
  process.kill(process.pid, signal)
}

function killAll(): void {
  for (const kill of running.values()) kill()
}

function track(child: Child, kill: () => void): void {
  if (running.set(child, kill).size > 1) return
  for (const signal of STOP_SIGNALS) process.prependListener(signal, onSignal)
  process.on('exit', killAll)
}

function untrack(child: Child): void {
  running.delete(child)
  if (running.size > 0) return
  for (const signal of STOP_SIGNALS) process.off(signal, onSignal)
  process.off('exit', killAll)
}

function whyNotStarted({ command, cwd }: Launch, { code }: NodeJS.ErrnoException): string {
  // What follows a space or an equals sign may be a secret.
  const program = quote(command.split(/[ =]/)[0])
  if (cwd !== undefined && !existsSync(cwd)) return `its folder ${quote(cwd, 200)} does not exist`
  if (code === 'EACCES') return `${program} is not executable. Name its interpreter first, as in "node server.js"`
  if (code !== 'ENOENT') return `${program} cannot be run (${code})`
  if (!command.includes(' ')) return `there is no program ${program}`
  return 'no program has the whole command line as its name. Give the program and each argument as a word of its own'
}

/** Gives undefined if nothing was started. */
export function startChild(launch: Launch, events: ChildEvents): Child | undefined {
  if (isHalting) return undefined
  const onError = (error: unknown): void => events.startFailure(whyNotStarted(launch, error as NodeJS.ErrnoException))
  try {
    const tree = startTree(launch)
    tree.root.on('error', onError)
    return supervise(tree, events)
  } catch (error) {
    // Most failures to start arrive as an event, but a NUL in an argument or a file as the folder throws.
    onError(error)
    return undefined
  }
}

/** Signals what is left of a tree, and gives it a moment to end. Gives whether anything was left. */
async function endWith(signal: 'SIGTERM' | 'SIGKILL', tree: ProcessTree): Promise<boolean> {
  if (!tree.signal(signal)) return false
  const until = Date.now() + STOP_STEP_MS
  do await sleep(STOP_POLL_MS)
  while (Date.now() < until && tree.members().length > 0)
  return true
}

function supervise(tree: ProcessTree, events: ChildEvents): Child {
  const spawned = tree.root
  const { stdin, stdout, stderr } = spawned
  const closed = new Promise((resolve) => spawned.on('close', resolve))
  const exited = new Promise<true>((resolve) =>
    spawned.on('exit', () => resolve(true)).on('error', () => resolve(true)),
  )
  let stopping: Promise<boolean> | undefined

  spawned.on('exit', async (code, signal) => {
    // The last output may still be in the pipes, which a grandchild can hold open.
    await within(STOP_STEP_MS, closed)
    if (!isHalting) events.exit(code === null ? `was ended by ${signal}` : `exited with code ${code}`)
  })
  // A closed pipe means that the program has ended, which 'exit' reports.
  stdin.on('error', () => {})
  stdout.on('data', events.stdout)
  stderr.setEncoding('utf8').on('data', events.stderr)

  async function stop(patienceMs: number): Promise<boolean> {
    // Some descendants cannot be traced once the server has ended.
    tree.members()
    stdin.end()
    const left = await within(patienceMs, exited)
    if (left) await within(STOP_STEP_MS, closed)
    if (await endWith('SIGTERM', tree)) {
      await endWith('SIGKILL', tree)
      await within(STOP_STEP_MS, closed)
    }
    for (const stream of [stdin, stdout, stderr]) stream.destroy()
    untrack(child)
    return left ?? false
  }

  const child: Child = {
    write: (line) => void (stdin.writable && stdin.write(`${line}\n`)),
    stopReading: () => void stdout.destroy(),
    stop(patienceMs = STOP_STEP_MS) {
      stopping ??= stop(patienceMs)
      return stopping
    },
  }
  track(child, () => tree.signal('SIGKILL'))
  return child
}
