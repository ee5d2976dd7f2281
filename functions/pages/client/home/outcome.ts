import type { Report } from '../../../../lib/model/report.ts'
import type { ValidatedServer } from '../validate-form.ts'

export interface NamedReport {
  report: Report
  /** The name of the file that it came from. Absent for a report that this page made. */
  file?: string
}

/** All that the home page shows for one entry of the browser's history. */
export interface Outcome extends NamedReport {
  /** What was validated. One with credentials does not outlast a reload. */
  subject?: ValidatedServer
  /** True once a reload, Back or Forward has brought it back. */
  isRestored?: boolean
  /** With this, the instance will share the report, and stop sharing it. */
  receipt?: string
  link?: { id: string; url: string; expiresAt: string }
  /** A saved report that it is compared with. */
  other?: NamedReport & { isBefore: boolean }
}
