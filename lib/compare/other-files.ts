import { isObject } from '../base/json/value.ts'

// Our other files are easily given in the place of a report.

const SAVE_REPORT = 'Save a report with "validate --format json".'
const SCAN = `It is a file of "scan", which holds no tools. ${SAVE_REPORT}`

/** Each kind of file, by keys that no kind above it has together. */
const BY_KEYS: [keys: string[], message: string][] = [
  [
    ['formatVersion', 'servers'],
    'It is a lock, not a report. To see what has changed since it was written, run "mcp-lookout check CONFIG --lock FILE".',
  ],
  [['formatVersion', 'toolCount'], SCAN],
  [
    ['formatVersion', 'monitors'],
    "It is an export of monitors, not a report. A monitor's report is at /v1/monitors/ID/snapshot.",
  ],
  [['formatVersion', 'endpoint', 'status'], 'It is a monitor, not its report. That is at /v1/monitors/ID/snapshot.'],
  [['formatVersion', 'type', 'timestamp'], `It is a webhook's event, not a report. ${SAVE_REPORT}`],
  [['formatVersion', 'grant'], `It is a saved login, not a report. Keep it private. ${SAVE_REPORT}`],
  [['verdict', 'servers'], `It is the result of "check", which covers a whole config. ${SAVE_REPORT}`],
  [['suite', 'results'], `It is the result of "compliance", which holds no tools. ${SAVE_REPORT}`],
  [['hasChanges', 'diff'], 'It is a comparison, not a report. Give the two reports that it was made from.'],
  [['type', 'verdict', 'findings'], `It is the result of "lint", which holds no tools. ${SAVE_REPORT}`],
  [['version', 'runs'], `It is SARIF, which holds findings only. ${SAVE_REPORT}`],
]

/** What a value is and what to do, if it is one of our files but no report. */
export function otherFileOf(value: unknown): string | undefined {
  if (!isObject(value) || 'entries' in value || 'categories' in value) return undefined
  return BY_KEYS.find(([keys]) => keys.every((key) => key in value))?.[1]
}

/** The same for a text that is not one JSON value. */
export function otherTextOf(text: string): string | undefined {
  if (/^\s*<!doctype html/i.test(text)) return `It is HTML, which holds no data to read back. ${SAVE_REPORT}`
  return /^\{"formatVersion":\d+,"name":/.test(text) ? SCAN : undefined
}
