import { enableCopyButtons } from './dom.ts'
import { enableReport } from './report.ts'

// The script of a shared report and of an HTML file. Both can be read without it.

enableReport()
enableCopyButtons()
