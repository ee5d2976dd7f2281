import { LIMITS } from '../../../base/limits.ts'
import { DEAF_TO_PIPES } from './functions.ts'
import { piecesOf } from './parse.ts'
import { Scopes } from './scopes.ts'
import type { Action, Command, Operand, Pipeline } from './syntax.ts'

/** Where in the template's data a value comes from, or null if only a run could tell. */
export type Origin = readonly string[] | null

export interface Read {
  kind: 'read'
  offset: number
  path: Origin
  /** The fields as written, if they start from the dot. */
  written?: readonly string[]
  /** Whether the template tests the value or has a fallback for it, so that it may be optional. */
  isGuarded: boolean
  isRanged: boolean
}

export type TraceStep =
  | Read
  | { kind: 'command'; command: Command; isPiped: boolean; lastArgument: Origin }
  | { kind: 'unset-variable' | 'template-call'; offset: number; name: string }

interface Frame {
  kind: Action['kind']
  dot: Origin
  outerDot: Origin
  variables: Scopes<Origin>
  /** The marks of the variables before the block, and before its current branch. */
  marks: [block: number, branch: number]
  guardMark: number
}

type Use = Pick<Read, 'isGuarded' | 'isRanged'>

const FALLBACKS = new Set(['default', 'coalesce', 'or', 'empty'])
const PLAIN_KEY = /^[\p{L}\p{Nd}_-]+$/u

function nameOf([head]: Command): string {
  return head.kind === 'function' ? head.name : ''
}

function extend(origin: Origin, fields: readonly string[]): Origin {
  return origin && origin.length + fields.length <= LIMITS.nesting ? [...origin, ...fields] : null
}

/** The keys at the start of a GJSON path, up to the first that is more than a name, and whether that is all of it. */
function plainKeys(operand: Operand | undefined): { keys: string[]; isWhole: boolean } {
  const parts = operand?.kind === 'string' ? operand.value.split('.', LIMITS.nesting) : ['']
  const end = parts.findIndex((part) => !PLAIN_KEY.test(part))
  return { keys: end === -1 ? parts : parts.slice(0, end), isWhole: end === -1 }
}

function startFrame(kind: Action['kind'], dot: Origin): Frame {
  const variables = new Scopes<Origin>()
  variables.declare('$', dot)
  return { kind, dot, outerDot: dot, variables, marks: [1, 1], guardMark: 0 }
}

/** Follows the dot and the variables through every branch of a template, without data. */
class Tracer {
  private readonly top = startFrame('define', [])
  private readonly frames: Frame[] = []
  /** The paths that enclosing conditions test. */
  private readonly guards = new Scopes<true>()

  private get frame(): Frame {
    return this.frames.at(-1) ?? this.top
  }

  *follow({ kind, offset, name, pipeline }: Action): Generator<TraceStep> {
    if (kind === 'end') return this.leave()
    if (kind === 'if' || kind === 'range' || kind === 'with') {
      const { dot, variables } = this.frame
      const marks: Frame['marks'] = [variables.mark, variables.mark]
      this.frames.push({ kind, dot, outerDot: dot, variables, marks, guardMark: this.guards.mark })
    }
    const { frame } = this
    if (kind.startsWith('else')) {
      frame.dot = frame.outerDot
      frame.variables.forgetSince(frame.marks[1])
    }
    const opensBranch = /(?:if|with|range)$/.test(kind)
    const use = { isGuarded: opensBranch && kind !== 'range', isRanged: kind === 'range' }
    const origin = pipeline ? yield* this.pipeline(pipeline, use) : null
    if (opensBranch) frame.marks[1] = frame.variables.mark
    if (opensBranch && frame.kind !== 'if') frame.dot = kind === 'range' ? null : origin
    if (kind === 'template' && name !== undefined) yield { kind: 'template-call', offset, name }
    if (kind === 'define' || kind === 'block')
      this.frames.push({ ...startFrame(kind, origin), guardMark: this.guards.mark })
  }

  private leave(): void {
    const { variables, marks, guardMark } = this.frames.pop() ?? this.top
    variables.forgetSince(marks[0])
    this.guards.forgetSince(guardMark)
  }

  private *pipeline({ commands, targets, assigns }: Pipeline, use: Use): Generator<TraceStep, Origin> {
    const isGuarded = use.isGuarded || commands.some((command) => FALLBACKS.has(nameOf(command)))
    // A variable may well be tested later, where this cannot see it.
    const inner = {
      isGuarded: isGuarded || (targets.length > 0 && !use.isRanged),
      isRanged: use.isRanged && commands.length === 1,
    }
    let origin: Origin = null
    for (const [index, command] of commands.entries()) origin = yield* this.command(command, index > 0, origin, inner)
    const { variables } = this.frame
    for (const { name, offset } of targets) {
      if (!assigns) variables.declare(name, use.isRanged ? null : origin)
      else if (!variables.assign(name, null)) {
        variables.declare(name, null)
        yield { kind: 'unset-variable', offset, name }
      }
    }
    return origin
  }

  private *command(command: Command, isPiped: boolean, piped: Origin, use: Use): Generator<TraceStep, Origin> {
    const [head, first, second] = command
    const name = nameOf(command)
    const key = plainKeys(name === 'index' ? second : first)
    let origin: Origin = null
    let lastArgument: Origin = null
    if (!name) origin = yield* this.operand(head, use)
    else if (name === 'gjson' && first) {
      const read = yield* this.read(head, this.frame.dot, key.keys, { ...use, isRanged: use.isRanged && key.isWhole })
      if (key.isWhole) origin = read
    }
    for (const operand of command.slice(1)) {
      const isIndexed = name === 'index' && operand === first && key.isWhole && operand.kind !== 'function'
      if (isIndexed) origin = yield* this.operand({ ...operand, fields: operand.fields.concat(key.keys) }, use)
      else lastArgument = yield* this.operand(operand, { ...use, isRanged: false })
      if (operand.kind === 'function') yield { kind: 'command', command: [operand], isPiped: false, lastArgument: null }
    }
    yield {
      kind: 'command',
      command,
      isPiped,
      lastArgument: isPiped && !DEAF_TO_PIPES.has(name) ? piped : lastArgument,
    }
    return origin
  }

  private *operand(operand: Operand, use: Use): Generator<TraceStep, Origin> {
    const { dot, variables } = this.frame
    if (operand.kind === 'dot') return yield* this.read(operand, dot, operand.fields, use)
    if (operand.kind === 'group') {
      const origin = yield* this.pipeline(operand.pipeline, use)
      return operand.fields.length > 0 ? yield* this.read(operand, origin, operand.fields, use) : origin
    }
    if (operand.kind !== 'variable') return null
    const origin = variables.get(operand.name)
    if (origin === undefined) yield { kind: 'unset-variable', offset: operand.offset, name: operand.name }
    return yield* this.read(operand, origin ?? null, operand.fields, use)
  }

  private *read(
    { kind, offset }: Operand,
    from: Origin,
    fields: readonly string[],
    use: Use,
  ): Generator<TraceStep, Origin> {
    const path = extend(from, fields)
    const guard = path?.slice(0, 2).join('.') ?? ''
    const isGuarded = use.isGuarded || !!this.guards.get(guard)
    if (use.isGuarded && this.frames.length > 0) this.guards.declare(guard, true)
    const written = kind === 'dot' || kind === 'function' ? fields : undefined
    yield { kind: 'read', offset, path, written, isGuarded, isRanged: use.isRanged }
    return path
  }
}

/** The reads and calls of a template that parses. */
export function* traceTemplate(source: string): Generator<TraceStep> {
  const tracer = new Tracer()
  for (const piece of piecesOf(source)) if (piece.kind !== 'text') yield* tracer.follow(piece)
}
