import { dig } from '../base/json/value.ts'
import { clip, visible } from '../base/text.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { refuse } from '../model/parse-input.ts'
import type { Report } from '../model/report.ts'
import { reportFault } from '../model/report-shape.ts'
import { otherTextOf } from './other-files.ts'
import { savedJson } from './saved-json.ts'
import { newerFormatOf } from './snapshot-version.ts'

const WHAT_TO_OPEN = 'Open the file that "Download JSON" or "validate --format json" gives.'
const MAX_FAULT_LENGTH = 300

/** Reads a saved report that is whole enough to show. `name` is what a refusal calls it. */
export function reportFromText(text: string, name: string): Report {
  const unreadable = (message: string): never => refuse(ARGUMENT_RULES.unreadable, name, message)
  if (!text.trim()) unreadable('The file is empty.')
  if (!/^\s*[[{/]/.test(text)) unreadable(`It is not JSON. ${otherTextOf(text) ?? WHAT_TO_OPEN}`)
  const value = savedJson(text, name)
  const newer = newerFormatOf(value)
  if (newer) unreadable(newer)
  if (dig(value, 'entries') === undefined) unreadable(`It is JSON, but not a report of a server. ${WHAT_TO_OPEN}`)
  const fault = reportFault(value)
  return fault ? unreadable(`The report is damaged: ${visible(clip(fault, MAX_FAULT_LENGTH))}.`) : (value as Report)
}
