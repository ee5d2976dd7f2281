import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ROOT } from './bundle.ts'
import { referencePages } from './reference.ts'

// The folder is made afresh, so that no page outlives its family.
const rulesFolder = join(ROOT, 'docs/reference/rules')
await rm(rulesFolder, { recursive: true, force: true })
await mkdir(rulesFolder)
for (const [path, text] of Object.entries(referencePages())) await writeFile(join(ROOT, path), text)
