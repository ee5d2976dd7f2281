import { PLAIN, type Style } from './style.ts'

export type Renderer<Result, Context = never> = (
  result: Result,
  style: Style,
  context?: Context,
) => string | Promise<string>

/** How one type of result is shown, by format. Each entry but `brief`, which is for /mcp, is a choice of `--format`. */
export type Renderers<Result, Context = never> = Record<'text' | 'json' | 'markdown', Renderer<Result, Context>> &
  Record<string, Renderer<Result, Context>>

/** A result as a document that ends with one line break. */
export async function render<Result, Context>(
  renderer: Renderer<Result, Context>,
  result: Result,
  style: Style = PLAIN,
  context?: Context,
): Promise<string> {
  return `${(await renderer(result, style, context)).trimEnd()}\n`
}

export function asJson(value: unknown): string {
  // JSON.stringify leaves DEL and the C1 controls raw, and a terminal acts on them.
  return JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)
}
