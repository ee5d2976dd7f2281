import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { plural } from '../../lib/base/text.ts'
import { diffOfFix } from '../../lib/format/fix-diff.ts'
import type { LintOutcome } from '../../lib/format/lint.ts'
import { applyFixes, MAX_FIX_PASSES } from '../../lib/model/fixes.ts'
import { type OutputFlags, UsageError } from '../output.ts'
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

/** Replaces a file in one step, so that its host never reads half of it. It keeps its mode and owner. */
function replaceFile(path: string, bytes: Buffer): void {
  fs.accessSync(path, fs.constants.W_OK)
  const { mode, uid, gid } = fs.statSync(path)
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}`)
  try {
    fs.writeFileSync(temporary, bytes, { flag: 'wx', mode: 0o600, flush: true })
    const made = fs.statSync(temporary)
    if (made.uid !== uid || made.gid !== gid) fs.chownSync(temporary, uid, gid)
    fs.chmodSync(temporary, mode)
    fs.renameSync(temporary, path)
  } finally {
    fs.rmSync(temporary, { force: true })
  }
}

function save({ path, text }: FileToFix, fixed: string): void {
  const refusal = (cause: string): UsageError =>
    new UsageError(`Cannot fix ${path}, which is left as it was: ${cause}.`)
  try {
    if (!fs.statSync(path).isFile()) throw refusal('it is no plain file')
    // A link stays a link, and the file behind it is replaced.
    const real = fs.realpathSync(path)
    const bytes = fs.readFileSync(real)
    // The encoder that gives the file's own bytes again loses nothing.
    const encode = ENCODERS.find((encoder) => encoder(text).equals(bytes))
    if (!encode)
      throw refusal(text.includes('\uFFFD') ? 'it is neither UTF-8 nor UTF-16' : 'it changed while it was read')
    replaceFile(real, encode(fixed))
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
