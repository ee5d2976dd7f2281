import * as fs from 'node:fs'
import { plural } from '../../lib/base/text.ts'
import { diffOfFix } from '../../lib/format/fix-diff.ts'
import type { LintOutcome } from '../../lib/format/lint.ts'
import { applyFixes, MAX_FIX_PASSES } from '../../lib/model/fixes.ts'
import { type OutputFlags, UsageError } from '../output.ts'
import { replaceFile } from '../replace-file.ts'
import { printNotice } from './settings.ts'

interface FileToFix {
  path: string
  text: string
  outcome: LintOutcome
  lint(text: string): Promise<LintOutcome>
}

const ENCODERS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
]

function save({ path, text }: FileToFix, fixed: string): void {
  const refusal = (cause: string): UsageError =>
    new UsageError(`Cannot fix ${path}, which is left as it was: ${cause}.`)
  try {
    if (!fs.statSync(path).isFile()) throw refusal('it is no plain file')
    const bytes = fs.readFileSync(path)
    // The encoder that gives the file's own bytes again loses nothing.
    const encode = ENCODERS.find((encoder) => encoder(text).equals(bytes))
    if (!encode)
      throw refusal(text.includes('\uFFFD') ? 'it is neither UTF-8 nor UTF-16' : 'it changed while it was read')
    fs.accessSync(path, fs.constants.W_OK)
    replaceFile(path, encode(fixed), { mustKeepOwner: true })
  } catch (error) {
    if (error instanceof UsageError) throw error
    throw refusal(`it or its folder cannot be written (${(error as NodeJS.ErrnoException).code})`)
  }
}

/** Fixes a file, or shows what would change. The outcome is that of the file as it then stands. */
export async function fixFile(file: FileToFix, flags: OutputFlags & { dryRun?: boolean }): Promise<LintOutcome> {
  let { text, outcome } = file
  let count = 0
  for (let pass = 0; pass < MAX_FIX_PASSES; pass++) {
    const applied = applyFixes(text, outcome.findings)
    if (applied.fixed.length === 0) break
    count += applied.fixed.length
    text = applied.text
    outcome = await file.lint(text)
  }
  if (count === 0) return outcome
  if (flags.dryRun) {
    // Another format is a document for a program, and has standard output to itself.
    const stream = flags.format === 'text' || flags.format === 'human' ? process.stdout : process.stderr
    stream.write(`${diffOfFix(outcome.name, file.text, text)}\n`)
  } else save(file, text)
  printNotice(`${flags.dryRun ? 'Would fix' : 'Fixed'} ${plural(count, 'finding')} in ${outcome.name}.`)
  return flags.dryRun ? file.outcome : outcome
}
