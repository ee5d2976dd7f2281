import { LIMITS } from '../../../base/limits.ts'
import { likelyMeant } from '../../../base/spelling.ts'
import { quote } from '../../../base/text.ts'
import { FUNCTIONS } from './functions.ts'
import { piecesOf } from './parse.ts'
import { Scopes } from './scopes.ts'
import { type Action, type Piece, type Pipeline, partsOf, type TemplateFault } from './syntax.ts'

/** The top level, or the body of a `define` or `block`. None sees the variables or the loops of another. */
interface Definition {
  name: string | undefined
  offset: number
  variables: Scopes<true>
  isEmpty: boolean
}

interface OpenBlock {
  opener: Action
  definition: Definition
  mark: number
  inElse: boolean
  /** Whether a `range` body of the same definition encloses the block. */
  inLoop: boolean
}

const MAX_FAULTS = 100
const FOREIGN_KEYWORD = /^(?:end|els|elif|fi$|for|each|unless|(?:if|range|with|define|block)$)/i
const GO_BLANK = /^[\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$/

function startDefinition(name: string | undefined, offset: number): Definition {
  return { name, offset, variables: new Scopes(), isEmpty: true }
}

function fixForFunction(name: string, hasFields: boolean): string {
  if (hasFields) return `If it is a field, start it with a dot: .${name}`
  if (name === 'null') return 'Write nil.'
  if (/^el(?:se?)?if$/i.test(name)) return 'Write "else if".'
  if (/^end/i.test(name)) return 'Write {{end}}.'
  const meant = likelyMeant(name, FUNCTIONS.keys())
  return meant ? `Did you mean ${meant}?` : "Use one of Go's or Sprig's functions. A field starts with a dot."
}

/** Follows the blocks and variables of a template, piece by piece. */
class Structure {
  readonly faults: TemplateFault[] = []
  /** Each defined name, and whether its definition holds anything. */
  readonly defined = new Map<string, boolean>()
  private readonly top: Definition
  private readonly open: OpenBlock[] = []
  private readonly unknownNames = new Set<string>()
  /** After an unreadable action, a missing `end` or variable may only follow from that fault. */
  private isLost = false

  constructor(name: string) {
    this.top = startDefinition(name, 0)
  }

  private get definition(): Definition {
    return this.open.at(-1)?.definition ?? this.top
  }

  private get inLoop(): boolean {
    const block = this.open.at(-1)
    return !!block && (block.inLoop || (block.opener.kind === 'range' && !block.inElse))
  }

  private report(offset: number, cause: string, fix: string): void {
    if (!this.isLost) this.faults.push({ offset, cause, fix })
  }

  add(piece: Piece): void {
    if (piece.kind === 'text') {
      this.definition.isEmpty &&= GO_BLANK.test(piece.text)
      return
    }
    const { kind, offset, fault, pipeline } = piece
    if (fault) this.faults.push(fault)
    this.isLost ||= !!fault
    if (kind !== 'define' && kind !== 'end') this.definition.isEmpty = false
    if (kind === 'if' || kind === 'range' || kind === 'with') this.enter(piece, this.definition, this.inLoop)
    if (kind.startsWith('else')) this.turnToElse(piece)
    if (pipeline) this.checkNames(pipeline)
    if (kind === 'define' && this.open.length > 0) {
      this.report(offset, '{{define}} stands inside another block', 'Move it to the top level of the template.')
    }
    if (kind === 'define' || kind === 'block') this.enter(piece, startDefinition(piece.name, offset), false)
    if (kind === 'end') this.leave(offset)
    if ((kind === 'break' || kind === 'continue') && !this.inLoop) {
      this.report(offset, `{{${kind}}} stands outside the body of a {{range}}`, 'Remove it.')
    }
  }

  finish(): void {
    // Which block lacks its end cannot be known, so only the innermost is named.
    const { opener } = this.open.at(-1) ?? {}
    if (opener) this.report(opener.offset, `{{${opener.kind}}} has no {{end}}`, 'Add {{end}} where the block ends.')
    this.register(this.top)
  }

  private enter(opener: Action, definition: Definition, inLoop: boolean): void {
    if (this.open.length === LIMITS.nesting)
      this.faults.push({ offset: opener.offset, cause: 'blocks', pastLimit: true })
    this.open.push({ opener, definition, mark: definition.variables.mark, inElse: false, inLoop })
  }

  private turnToElse({ kind, offset }: Action): void {
    const block = this.open.at(-1)
    const opened = block?.opener.kind
    if (!block || opened === 'define' || opened === 'block') {
      const cause = `{{${kind}}} belongs to no {{if}}, {{range}} or {{with}}`
      this.report(offset, cause, 'Remove it, or the {{end}} before it.')
      this.isLost = true
    } else if (block.inElse) {
      this.report(offset, `{{${kind}}} follows the block's {{else}}`, 'Make {{else}} the last branch.')
    } else if (kind === 'else') block.inElse = true
    else if (kind !== `else ${opened}`) {
      this.report(offset, `{{${kind}}} cannot continue a {{${opened}}}`, 'Write {{else}}, and open a new block in it.')
    }
  }

  private leave(offset: number): void {
    const block = this.open.pop()
    if (!block) this.report(offset, '{{end}} closes no block', 'Remove it.')
    else if (block.definition === this.definition) block.definition.variables.forgetSince(block.mark)
    else this.register(block.definition)
  }

  private register({ name, offset, isEmpty }: Definition): void {
    if (name === undefined) return
    if (!this.defined.get(name)) this.defined.set(name, !isEmpty)
    else if (!isEmpty) {
      const own = name === this.top.name ? ', which is the name of this template itself,' : ''
      this.report(offset, `the template ${quote(name, 40)}${own} is defined twice`, 'Give the definition another name.')
    }
  }

  private checkNames(pipeline: Pipeline): void {
    const { variables } = this.definition
    for (const part of partsOf(pipeline)) {
      if (this.faults.length >= MAX_FAULTS) return
      if ('targets' in part) for (const { name } of part.targets) variables.declare(name, true)
      else if (part.kind === 'function' && !FUNCTIONS.has(part.name)) {
        const cause = `the function ${quote(part.name, 40)} is not defined`
        this.faults.push({ offset: part.offset, cause, fix: fixForFunction(part.name, part.fields.length > 0) })
        this.isLost ||= FOREIGN_KEYWORD.test(part.name)
      } else if (part.kind === 'variable' && part.name !== '$' && !variables.get(part.name)) {
        if (this.unknownNames.has(part.name)) continue
        this.unknownNames.add(part.name)
        const fix = 'Declare it with := first. A variable lasts until the {{end}} of its block.'
        this.report(part.offset, `the variable ${quote(part.name, 40)} is not defined here`, fix)
      }
    }
  }
}

export interface TemplateReading {
  /** The faults, of which there are none exactly when Higress parses the template. */
  faults: TemplateFault[]
  /** The names that `{{template}}` can call. */
  definitions: ReadonlySet<string>
}

/** Parses a template as Higress does under that name, but goes on after a fault. */
export function readTemplate(source: string, name: string): TemplateReading {
  const structure = new Structure(name)
  const { faults, defined } = structure
  for (const piece of piecesOf(source)) {
    structure.add(piece)
    if (faults.length >= MAX_FAULTS || faults.some(({ pastLimit }) => pastLimit))
      return { faults, definitions: new Set() }
  }
  structure.finish()
  return { faults, definitions: new Set(defined.keys()) }
}
