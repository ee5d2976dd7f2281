import { writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { type Renderers, render } from '../lib/format/render.ts'
import { COLOUR, PLAIN } from '../lib/format/style.ts'
import type { Verdict } from '../lib/model/finding.ts'

export const EXIT = { fine: 0, failed: 1, usage: 2, unknown: 3 } as const

export interface OutputFlags {
  format: string
  out?: string
}

/** A mistake in how a command was called, or input that cannot be read. Its message is printed, and the exit code is 2. */
export class UsageError extends Error {}

export function exitCodeOf(verdict: Verdict): number {
  if (verdict === 'unknown') return EXIT.unknown
  return verdict === 'fail' ? EXIT.failed : EXIT.fine
}

export function assertOutSpares(inputs: readonly (string | undefined)[], out: string | undefined): void {
  const overwritten = out && out !== '-' && inputs.find((input) => input && resolve(input) === resolve(out))
  if (overwritten) throw new UsageError(`--out would write over ${overwritten}.`)
}

export function withOutputFlags(command: Command, renderers: object): Command {
  const formats = Object.keys(renderers).filter((format) => format !== 'brief')
  return command
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default('text'))
    .option('--out <file>', 'write the result to a file')
}

/** Renders in the chosen format, with colour only on a terminal, to standard output or to `--out`. */
export async function emit<Result, Context>(
  { format, out }: OutputFlags,
  renderers: Renderers<Result, Context>,
  result: Result,
  context?: Context,
): Promise<void> {
  const toFile = out !== undefined && out !== '-'
  const coloured = !toFile && process.stdout.isTTY && process.stdout.hasColors()
  const text = await render(renderers[format] ?? renderers.text, result, coloured ? COLOUR : PLAIN, context)
  if (toFile) {
    await writeFile(out, text).catch((error: NodeJS.ErrnoException) => {
      // The result may have been costly to get, so it is not lost.
      process.stdout.write(text)
      throw new UsageError(`Cannot write ${out} (${error.code}), so the result went to standard output.`)
    })
  } else process.stdout.write(text)
}
