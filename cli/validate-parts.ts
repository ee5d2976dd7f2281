// What `validate` needs only once its server has been started. It is one file, since each lazy import splits the bundle further.
import { REPORT_RENDERERS } from '../lib/format/renderers.ts'
import type { ReportFilter } from '../lib/format/report.ts'
import type { Report } from '../lib/model/report.ts'
import { emit, type OutputFlags } from './output.ts'

export { validate } from './node.ts'
export { runInspection } from './stdio/engine.ts'

const RENDERERS = {
  ...REPORT_RENDERERS,
  // The pages' components and styles are loaded for this format alone.
  html: async (report: Report) => (await import('./report-file.ts')).reportAsHtml(report),
}

export type ReportFormat = Exclude<keyof typeof RENDERERS, 'brief'>

export function printReport(flags: OutputFlags, report: Report, view: ReportFilter): Promise<void> {
  return emit(flags, RENDERERS, report, view)
}
