import { writeFile } from 'node:fs/promises'
import { type Command, Option } from 'commander'
import { COLOUR, PLAIN, type Style } from '../lib/format/style.ts'
import type { Verdict } from '../lib/model/finding.ts'

export const EXIT = { fine: 0, failed: 1, usage: 2, couldNotLook: 3 } as const

export const BASIC_FORMATS = ['text', 'json', 'markdown'] as const
export const FINDING_FORMATS = [...BASIC_FORMATS, 'sarif', 'junit'] as const
export type BasicFormat = (typeof BASIC_FORMATS)[number]
export type FindingFormat = (typeof FINDING_FORMATS)[number]

export interface OutputFlags<Format extends string = FindingFormat> {
  format: Format
  out?: string
}

/** A mistake in how a command was called, or input that cannot be read. Its message is printed, and the exit code is 2. */
export class UsageError extends Error {}

export function exitCodeOf(verdict: Verdict): number {
  if (verdict === 'unknown') return EXIT.couldNotLook
  return verdict === 'fail' ? EXIT.failed : EXIT.fine
}

export function withOutputFlags(command: Command, formats: readonly string[] = FINDING_FORMATS): Command {
  return command
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default('text'))
    .option('--out <file>', 'write the result to a file')
}

/** Renders in the chosen format, with colour only on a terminal, to standard output or to `--out`. */
export async function emit<Format extends string>(
  { format, out }: OutputFlags<Format>,
  renderers: Record<Format, (style: Style) => string>,
): Promise<void> {
  const toFile = out !== undefined && out !== '-'
  const coloured = !toFile && process.stdout.isTTY && process.stdout.hasColors()
  const text = `${renderers[format](coloured ? COLOUR : PLAIN).trimEnd()}\n`
  if (toFile) {
    await writeFile(out, text).catch((error: NodeJS.ErrnoException) => {
      // The result may have been costly to get, so it is not lost.
      process.stdout.write(text)
      throw new UsageError(`Cannot write ${out} (${error.code}), so the result went to standard output.`)
    })
  } else process.stdout.write(text)
}

export function asJson(value: unknown): string {
  // JSON.stringify leaves DEL and the C1 controls raw, and a terminal acts on them.
  return JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)
}
