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
  /** Whether the variables are set with `=` rather than declared with `:=`. */
  assigns: boolean
  commands: Command[]
}

export const TEMPLATE_KEYWORDS = [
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
export type TemplateKeyword = (typeof TEMPLATE_KEYWORDS)[number]

/** One `{{...}}`. */
export interface Action {
  kind: TemplateKeyword | 'else if' | 'else with' | 'value'
  offset: number
  /** The name of the template that the action defines or calls. */
  name?: string
  pipeline?: Pipeline
  /** The reason why the rest of the action could not be read. */
  fault?: TemplateFault
}

interface Text {
  kind: 'text'
  offset: number
  /** The text, without the blanks that `{{-` and `-}}` remove. */
  text: string
}

/** A template is a flat run of these. Nesting is a matter of matching each `end`, so no tree is ever built. */
export type Piece = Action | Text

export interface TemplateFault {
  offset: number
  /** The words that continue "The template does not parse: ...". */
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
