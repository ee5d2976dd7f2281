/** Offsets count from the start of the template. */
export type Operand = { offset: number; fields: string[] } & (
  | { kind: 'dot' | 'nil' | 'constant' }
  | { kind: 'string'; value: string }
  | { kind: 'variable' | 'function'; name: string }
  | { kind: 'group'; pipeline: Pipeline }
)

export type Command = [head: Operand, ...args: Operand[]]

export interface Pipeline {
  /** The variables that take its value. */
  targets: { name: string; offset: number }[]
  /** With `=` rather than `:=`. */
  assigns: boolean
  commands: Command[]
}

export const KEYWORDS = [
  'if',
  'else',
  'end',
  'range',
  'with',
  'break',
  'continue',
  'define',
  'template',
  'block',
] as const
export type Keyword = (typeof KEYWORDS)[number]

/** One `{{...}}`. */
export interface Action {
  kind: Keyword | 'else if' | 'else with' | 'value'
  offset: number
  /** Of the template that it defines or calls. */
  name?: string
  pipeline?: Pipeline
  /** Why the rest of it could not be read. */
  fault?: TemplateFault
}

export interface Text {
  kind: 'text'
  offset: number
  /** Without the blanks that `{{-` and `-}}` remove. */
  text: string
}

/** A template is a flat run of these. Nesting is a matter of matching each `end`, so no tree is ever built. */
export type Piece = Action | Text

export interface TemplateFault {
  offset: number
  /** Continues "The template does not parse: ...". */
  cause: string
  fix?: string
  pastLimit?: boolean
}

/** Every operand of a pipeline, those in parentheses too, and each pipeline before its operands. */
export function* partsOf(pipeline: Pipeline): Generator<Pipeline | Operand> {
  const pending: (Pipeline | Operand)[] = [pipeline]
  for (let part = pending.pop(); part; part = pending.pop()) {
    yield part
    if ('commands' in part) for (const operand of part.commands.flat().reverse()) pending.push(operand)
    else if (part.kind === 'group') pending.push(part.pipeline)
  }
}
