import { enableCopyButtons } from './dom.ts'

// The script of a shared report and of an HTML file. Both can be read without it.

enableCopyButtons()
