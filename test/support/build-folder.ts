import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Gives a run the folder, outside the checkout, that `built` keeps its bundles in. */
export default function buildFolder(project) {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-lookout-'))
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}')
  project.provide('buildFolder', folder)
  return () => rmSync(folder, { recursive: true })
}
