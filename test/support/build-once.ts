import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bundleWorker } from '../../scripts/bundle.ts'
import { bundlePackage } from '../../scripts/bundle-package.ts'

/** Builds the CLI and the Worker from the source once for a whole run, outside the checkout. */
export default async function buildOnce(project) {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-lookout-'))
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}')
  await Promise.all([bundlePackage(folder), bundleWorker(join(folder, 'worker.js'))])
  project.provide('built', folder)
  return () => rmSync(folder, { recursive: true })
}
