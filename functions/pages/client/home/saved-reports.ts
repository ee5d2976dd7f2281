import { reportFromText } from '../../../../lib/compare/saved-report.ts'
import { InputError } from '../../../../lib/model/finding.ts'
import { adviceFor } from '../../advice.ts'
import { byId, focusHeading, messageOf, onClick } from '../dom.ts'
import { onDroppedFiles, onPickedFiles, readTextFile } from '../files.ts'
import { nameOf } from './comparison-card.tsx'
import { beginEntry, shownOutcome, showOutcome } from './history.ts'
import type { NamedReport, Outcome } from './outcome.ts'

// Saved reports are read and compared here, in the browser. Nothing of them is sent anywhere.

async function read(file: File): Promise<NamedReport> {
  const { text } = await readTextFile(file)
  return { file: file.name, report: reportFromText(text, nameOf({ file: file.name })) }
}

function isOlder(one: NamedReport, other: NamedReport): boolean {
  return Date.parse(one.report.entries.timestamp) < Date.parse(other.report.entries.timestamp)
}

async function show(outcome: Outcome, focused: 'report' | 'comparing'): Promise<void> {
  if (await showOutcome(outcome)) focusHeading(byId(focused))
}

/** One file is shown. Of two, the newer is shown, under what changed since the older. */
async function open(files: File[]): Promise<void> {
  if (files.length > 2) throw new Error('Choose one report to read, or two to compare.')
  const [first, second] = await Promise.all(files.map(read))
  if (!first) return
  beginEntry()
  if (!second) return show(first, 'report')
  const [before, after] = isOlder(second, first) ? [second, first] : [first, second]
  return show({ ...after, other: { ...before, isBefore: true } }, 'comparing')
}

async function compareWith([file]: File[]): Promise<void> {
  const [other, outcome] = [file && (await read(file)), shownOutcome()]
  if (other && outcome) await show({ ...outcome, other: { ...other, isBefore: !isOlder(outcome, other) } }, 'comparing')
}

async function attempt(use: (files: File[]) => Promise<void>, files: File[]): Promise<void> {
  const errorSlot = byId('open-error')
  errorSlot.replaceChildren()
  try {
    await use(files)
  } catch (error) {
    const [finding] = error instanceof InputError ? error.findings : []
    errorSlot.textContent = finding ? `${finding.location}: ${adviceFor('form', finding.message)}` : messageOf(error)
    errorSlot.scrollIntoView({ block: 'nearest' })
  }
}

function onChoice(button: string, inputId: string, use: (files: File[]) => Promise<void>): void {
  const input = byId<HTMLInputElement>(inputId)
  onClick(button, () => input.click())
  onPickedFiles(input, (files) => attempt(use, files))
}

export function enableSavedReports(): void {
  onChoice('#open-saved', 'saved-files', open)
  onChoice('#compare-saved', 'other-file', compareWith)
  onDroppedFiles(byId('validate-form'), (files) => attempt(open, files))
  onClick('#swap', () => {
    const outcome = shownOutcome()
    if (outcome?.other)
      show({ ...outcome, other: { ...outcome.other, isBefore: !outcome.other.isBefore } }, 'comparing')
  })
  onClick('#close-comparison', () => {
    const outcome = shownOutcome()
    if (outcome) show({ ...outcome, other: undefined }, 'report')
  })
}
